import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { byId, wholeList } from "@/api/lists";
import type { Schemas } from "@/api/records";
import { useStale } from "@/live/connection";
import { askIfPriceStopsRuns } from "@/records/budget/askIfRunsStop";
import { useConnectors } from "@/records/connector/queries";
import { RemoveButton } from "@/ui/ConfirmButton";
import { Dialog } from "@/ui/Dialog";
import { DialogButton, EditButton } from "@/ui/DialogButton";
import { Field, Input, Select } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Panel, Remark } from "@/ui/Panel";
import { RecordTable } from "@/ui/RecordTable";

type Price = Schemas["Price"];

const pricesQuery = wholeList(["price", "all"], (query) => api.GET("/prices", { params: { query } }));

const rates = { input: "Input", cached: "Cached input", output: "Output" };
export const rateNames = ["input", "cached", "output"] as const;
export const rate = new Intl.NumberFormat("en", { style: "currency", currency: "USD", maximumFractionDigits: 6 });

function useNameOf() {
  const connectors = useConnectors();
  return ({ model, connectorId }: Partial<Price>) =>
    model ?? `Default of ${byId(connectors, connectorId)?.name ?? "a CLI"}`;
}

export function Prices() {
  const query = useQuery(pricesQuery);
  const stale = useStale(query);
  const nameOf = useNameOf();
  const right = "w-28 text-right";
  return (
    <Panel
      title="Your prices"
      note="For a million tokens, in every company"
      actions={
        <DialogButton variant="quiet" icon={Plus} disabled={stale} dialog={(close) => <PriceDialog onClose={close} />}>
          New price
        </DialogButton>
      }
    >
      <div className="flex flex-col [&_tbody_tr:last-child]:border-0">
        <Loaded what="the prices" query={query}>
          {(prices) =>
            prices.length === 0 ? (
              <Remark>You have set none. One that you set wins over the shipped price.</Remark>
            ) : (
              <RecordTable columns={{ Model: "", Input: right, "Cached input": right, Output: right, Actions: "w-20" }}>
                {prices.map((price) => (
                  <tr key={price.id}>
                    <td title={nameOf(price)}>{nameOf(price)}</td>
                    {rateNames.map((name) => (
                      <td key={name} className="text-right tabular-nums">
                        {rate.format(price[name] ?? price.input)}
                      </td>
                    ))}
                    <td>
                      <div className="flex">
                        <EditButton
                          name={`the price of ${nameOf(price)}`}
                          disabled={stale}
                          dialog={(close) => <PriceDialog price={price} onClose={close} />}
                        />
                        <RemoveButton
                          name={`the price of ${nameOf(price)}`}
                          effect="What was estimated with it stays. Later runs that report no cost count at the shipped price or, under a dollar limit, at the dearest known rate."
                          act={() => api.DELETE("/prices/{priceId}", { params: { path: { priceId: price.id } } })}
                        />
                      </div>
                    </td>
                  </tr>
                ))}
              </RecordTable>
            )
          }
        </Loaded>
      </div>
    </Panel>
  );
}

/** Without a price, it also asks what the new one is for. */
export function PriceDialog({ price, onClose }: { price?: Partial<Price>; onClose(): void }) {
  const connectors = useConnectors().data;
  const nameOf = useNameOf();
  const [connectorId, setConnectorId] = useState(price?.connectorId ?? "");
  const save = async (field: (name: string) => string) => {
    const body = {
      ...(connectorId ? { connectorId } : { model: price?.model ?? field("model") }),
      input: Number(field("input")),
      cached: field("cached") ? Number(field("cached")) : undefined,
      output: Number(field("output")),
    };
    await askIfPriceStopsRuns(body);
    await api.PUT("/prices", { body });
  };
  return (
    <Dialog title={price ? `Price of ${nameOf(price)}` : "New price"} onClose={onClose}>
      <Form submitLabel="Save" submit={save} onDone={onClose} onCancel={onClose}>
        {!price && (
          <div className="grid grid-cols-2 gap-3">
            <Field label="For" hint={connectorId && "Also for any of its models that has no price."}>
              <Select value={connectorId} onChange={({ target }) => setConnectorId(target.value)}>
                <option value="">One model</option>
                {connectors?.map(({ id }) => (
                  <option key={id} value={id}>
                    {nameOf({ connectorId: id })}
                  </option>
                ))}
              </Select>
            </Field>
            {!connectorId && (
              <Field label="Model">
                <Input name="model" required autoFocus />
              </Field>
            )}
          </div>
        )}
        <div className="grid grid-cols-2 sm:grid-cols-3 gap-3">
          {rateNames.map((name) => (
            <Field key={name} label={rates[name]}>
              <Input
                name={name}
                type="number"
                min={0}
                step="any"
                required={name !== "cached"}
                placeholder={name === "cached" ? "As input" : undefined}
                defaultValue={price?.[name] ?? ""}
              />
            </Field>
          ))}
        </div>
        <p className="text-muted text-sm">
          Dollars for a million tokens. It also applies to this month's runs that reported no cost.
        </p>
      </Form>
    </Dialog>
  );
}
