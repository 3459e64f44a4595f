import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useState } from "react";
import { answer, api, at } from "@/api/client";
import { fieldOf } from "@/api/problem";
import type { Schemas } from "@/api/records";
import { saveFile } from "@/desktop/save";
import { costInWords } from "@/records/budget/amounts";
import { spendKinds, useLiveInterval } from "@/records/budget/budgets";
import { useCompany } from "@/records/company/current";
import { counted, formatCount } from "@/text/format";
import { ActionButton } from "@/ui/Action";
import { DialogButton } from "@/ui/DialogButton";
import { Select } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { Panel, Remark } from "@/ui/Panel";
import { RecordTable } from "@/ui/RecordTable";
import { DayRange, useDayRange } from "./DayRange";
import { PriceDialog } from "./Prices";

type Costs = Schemas["Costs"];
type Group = Schemas["CostGroup"];

const headings = { days: "Day", agents: "Agent", projects: "Project", models: "Model" };
type By = keyof typeof headings;

// A date without a time is read as UTC, so it is written as UTC too.
const dayFormat = new Intl.DateTimeFormat("en", { weekday: "short", month: "short", day: "numeric", timeZone: "UTC" });

export function Spend() {
  const { id } = useCompany();
  const [by, setBy] = useState<By>("agents");
  const days = useDayRange();
  const { range } = days;
  const options = at(id, { ...range, timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  const query = useQuery({
    queryKey: [spendKinds, "costs", options],
    queryFn: () => answer(api.GET("/companies/{id}/costs", options)),
    placeholderData: keepPreviousData,
    refetchInterval: useLiveInterval(),
  });
  const shown = { from: range.from ?? query.data?.days[0]?.id, to: range.to ?? query.data?.days.at(-1)?.id };
  const exportCsv = async () =>
    saveFile(
      `costs-${shown.from}-${shown.to}.csv`,
      await answer(api.GET("/companies/{id}/costs.csv", { ...options, parseAs: "blob" })),
    );
  // Figures for other days than those in the boxes would mislead.
  const noDays = days.unfinished || ["from", "to"].includes(fieldOf(query.error) ?? "");
  return (
    <Panel
      title="Spend"
      actions={
        <ActionButton variant="quiet" icon={Download} act={exportCsv} disabled={noDays || !query.isSuccess}>
          Export CSV
        </ActionButton>
      }
    >
      <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2">
        <Select
          aria-label="Group"
          value={by}
          onChange={({ target }) => setBy(target.value as By)}
          className="mr-auto max-sm:w-full"
        >
          {Object.entries(headings).map(([value, heading]) => (
            <option key={value} value={value}>
              By {heading.toLowerCase()}
            </option>
          ))}
        </Select>
        <DayRange {...days} shown={shown} error={query.error} />
      </div>

      {noDays ? (
        <Remark>Choose the first and the last day.</Remark>
      ) : (
        <Loaded what="the costs" query={query}>
          {(costs) =>
            costs.total.runs === 0 ? (
              <Remark>No run reported usage on these days.</Remark>
            ) : (
              <Breakdown costs={costs} by={by} />
            )
          }
        </Loaded>
      )}
    </Panel>
  );
}

function Breakdown({ costs, by }: { costs: Costs; by: By }) {
  const groups = by === "days" ? costs.days.filter((day) => day.runs > 0).reverse() : costs[by];
  const most = Math.max(...groups.map(({ costUsd }) => costUsd ?? 0));
  const { estimatedRuns, dearestRuns, unpricedRuns, unreportedRuns } = costs.total;
  const right = "text-right";
  const columns = { [headings[by]]: "", Share: "w-[14%]", Runs: `w-14 ${right}`, Input: `w-18 ${right}` };
  return (
    <>
      <RecordTable
        columns={{ ...columns, Cached: `w-18 ${right}`, Output: `w-18 ${right}`, Cost: `w-40 pr-4 ${right}` }}
      >
        {groups.map((group) => (
          <tr key={`${group.id} ${group.connectorId} ${group.name}`}>
            <td title={group.name}>{by === "days" ? dayFormat.format(new Date(group.id)) : group.name}</td>
            <td className="max-md:not-has-data-button:hidden!">
              {by === "models" && group.unpricedRuns + group.dearestRuns > 0 ? (
                <AddPrice group={group} />
              ) : (
                <div
                  className="h-1.5 rounded-full bg-accent"
                  style={{ width: `${(100 * (group.costUsd ?? 0)) / (most || 1)}%` }}
                />
              )}
            </td>
            <Figures cost={group} />
          </tr>
        ))}
        <tr className="font-medium">
          <td>Total</td>
          <td />
          <Figures cost={costs.total} />
        </tr>
      </RecordTable>
      <p className="px-4 py-2 text-muted text-sm">
        Cached tokens are a part of the input.
        {estimatedRuns > 0 && ` ~ marks an estimate from the prices below, for ${counted(estimatedRuns, "run")}.`}
        {dearestRuns > 0 &&
          ` For want of a price, that is the dearest known rate for ${counted(dearestRuns, "run")}: group by model to add one.`}
        {unpricedRuns > 0 &&
          ` The cost of ${counted(unpricedRuns, "run")} is unknown for want of a price: group by model to add one.`}
        {unreportedRuns > 0 && ` ${counted(unreportedRuns, "run")} ended without reporting usage.`}
      </p>
    </>
  );
}

function Figures({ cost }: { cost: Schemas["Cost"] }) {
  const tokens = (count: number) => (cost.unreportedRuns === cost.runs ? "?" : formatCount(count));
  const figure = "text-right text-muted tabular-nums";
  return (
    <>
      <td className={figure}>{cost.runs}</td>
      <td className={figure}>{tokens(cost.inputTokens)}</td>
      <td className={figure}>{tokens(cost.cachedTokens)}</td>
      <td className={figure}>{tokens(cost.outputTokens)}</td>
      <td className="pr-4 text-right tabular-nums">{costInWords(cost.costUsd, cost)}</td>
    </>
  );
}

function AddPrice({ group: { id, name, connectorId } }: { group: Group }) {
  return (
    <DialogButton
      variant="quiet"
      className="-mx-2.5 text-accent!"
      aria-label={`Add price for ${name}`}
      dialog={(close) => <PriceDialog price={{ model: id || null, connectorId }} onClose={close} />}
    >
      Add price
    </DialogButton>
  );
}
