import { useQuery } from "@tanstack/react-query";
import { answer, api } from "@/api/client";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Panel";
import { RecordTable } from "@/ui/RecordTable";
import { rate, rateNames } from "./Prices";

const right = "w-28 text-right";

export function ShippedPrices() {
  // The dearest rate also counts the person's own prices.
  const query = useQuery({ queryKey: ["price", "shipped"], queryFn: () => answer(api.GET("/prices/shipped")) });
  return (
    <Panel title="Shipped prices" note="For runs whose CLI reports no cost">
      <Loaded what="the shipped prices" query={query}>
        {({ source, date, dearest, models }) => (
          <>
            <p className="px-4 py-2 text-muted">
              They are from {source}, as of {date}. Under a dollar limit, a model with no price counts at the dearest
              known rate: {rate.format(dearest.input)} for a million tokens of input, and {rate.format(dearest.output)}{" "}
              for output.
            </p>
            <details className="border-t">
              <summary className="px-4 py-2 font-medium">{models.length} models</summary>
              <RecordTable columns={{ Model: "", Input: right, "Cached input": right, Output: `${right} pr-4` }}>
                {models.map((price) => (
                  <tr key={price.model}>
                    <td>{price.model}</td>
                    {rateNames.map((name) => (
                      <td key={name} className="text-right tabular-nums last:pr-4">
                        {rate.format(price[name])}
                      </td>
                    ))}
                  </tr>
                ))}
              </RecordTable>
            </details>
          </>
        )}
      </Loaded>
    </Panel>
  );
}
