import { useQuery } from "@tanstack/react-query";
import { answer, api, at } from "@/api/client";
import { useCompany } from "@/records/company/current";
import { useSeveralCompanies } from "@/records/company/InCompany";
import { counted, formatCount, formatUsd } from "@/text/format";
import { Loaded } from "@/ui/Loaded";
import { Panel } from "@/ui/Panel";
import { type Day, DayChart, type Series, sum } from "./DayChart";

const days = 14;

const outcomes: Series[] = [
  { label: "Succeeded", colour: "text-good", of: (day) => day.succeeded },
  { label: "Failed", colour: "text-bad", of: (day) => day.failed },
  { label: "Interrupted or expired", colour: "text-warn", of: (day) => day.interrupted + day.expired },
  { label: "Stopped", colour: "text-muted", of: (day) => day.stopped },
  { label: "Live", colour: "text-accent", of: (day) => day.live },
];

const cost: Series = { label: "Cost", colour: "text-accent", of: (day) => day.costUsd ?? 0 };

export function Charts() {
  const { id, name } = useCompany();
  // The rest of the screen covers all companies.
  const whose = useSeveralCompanies() ? ` of ${name}` : "";
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const query = useQuery({
    queryKey: [["run", "price"], "summary", id, timeZone],
    queryFn: () => answer(api.GET("/companies/{id}/summary", at(id, { days, timeZone }))),
    // No event marks midnight, nor the usage of a run that is not followed.
    refetchInterval: 60_000,
  });
  return (
    <Loaded what="the charts" query={query}>
      {(summary) => (
        <div className="grid gap-4 md:grid-cols-2">
          <Runs title={`Runs${whose}`} days={summary.days} />
          <Spend title={`Spend${whose}`} days={summary.days} />
        </div>
      )}
    </Loaded>
  );
}

interface Props {
  title: string;
  days: Day[];
}

function Runs({ title, days }: Props) {
  const totals = outcomes.map((series) => ({ ...series, total: sum(days, series.of) })).filter(({ total }) => total);
  const all = sum(totals, ({ total }) => total);
  const describe = (day: Day) =>
    outcomes.flatMap(({ label, of }) => (of(day) ? `${of(day)} ${label.toLowerCase()}` : [])).join(", ") || "no runs";
  return (
    <Panel title={title} note={`${all} by agents in ${days.length} days`}>
      <DayChart days={days} series={outcomes} format={formatCount} describe={describe} empty="No runs" />
      <ul className="flex flex-wrap gap-x-3 px-4 pb-3 text-muted text-sm">
        {totals.map(({ label, colour, total }) => (
          <li key={label} className="flex items-center gap-1.5">
            <span className={`size-2 rounded-xs bg-current ${colour}`} />
            {total} {label.toLowerCase()}
          </li>
        ))}
      </ul>
    </Panel>
  );
}

/** The cost of some days, which is only a lower bound when a run reported none. */
function spendOf(days: Day[]) {
  const unpriced = days.some((day) => day.unpriced > 0);
  if (days.every(({ costUsd }) => costUsd === null)) return unpriced ? "Unknown" : "None reported";
  const estimated = days.some((day) => day.estimated > 0);
  return `${unpriced ? "At least " : ""}${estimated ? "~" : ""}${formatUsd(sum(days, cost.of))}`;
}

function Spend({ title, days }: Props) {
  const unpriced = sum(days, (day) => day.unpriced);
  const tokens = sum(days, (day) => day.tokens);
  return (
    <Panel title={title} note={`${spendOf(days)} in ${days.length} days`} more={{ href: "/costs", label: "Costs" }}>
      <DayChart
        days={days}
        series={[cost]}
        format={formatUsd}
        describe={(day) => spendOf([day]).toLowerCase()}
        empty="No run reported a cost"
      />
      <p className="px-4 pb-3 text-muted text-sm">
        {tokens > 0 && `${formatCount(tokens)} tokens reported. `}
        {days.some((day) => day.estimated > 0) && "~ marks an estimate. "}
        {unpriced > 0 && `The cost of ${counted(unpriced, "run")} is unknown, and is not in the chart.`}
      </p>
    </Panel>
  );
}
