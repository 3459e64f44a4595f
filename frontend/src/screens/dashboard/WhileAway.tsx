import { useQuery } from "@tanstack/react-query";
import { Check } from "lucide-react";
import type { Schemas } from "@/api/records";
import { costInWords } from "@/records/budget/amounts";
import { statusQuery } from "@/records/inbox/queries";
import { counted, formatCount, formatInstant } from "@/text/format";
import { ActionButton } from "@/ui/Action";
import { Loaded } from "@/ui/Loaded";
import { Finished } from "./Finished";
import { Healed } from "./Healed";
import { MergeQueue } from "./MergeQueue";
import { NeedsYou } from "./NeedsYou";
import { RightNow } from "./RightNow";
import { startAfresh, useNoteLooks } from "./useNoteLooks";

/** What has happened in all companies since the person last looked. */
export function WhileAway() {
  const query = useQuery(statusQuery);
  useNoteLooks(query.data !== undefined);
  return (
    <Loaded what="what has happened" query={query}>
      {(status) => (
        <>
          <Totals status={status} />
          <NeedsYou inbox={status.inbox} />
          <Finished title="Merged" finished={status.merged} />
          <Finished title="Done without a merge" finished={status.done} />
          <Healed healed={status.healed} />
          <RightNow running={status.running} />
          <MergeQueue queue={status.mergeQueue} />
        </>
      )}
    </Loaded>
  );
}

function Totals({ status: { since, merged, done, inbox, healed, cost, running } }: { status: Schemas["Status"] }) {
  const tokens = cost.inputTokens + cost.outputTokens;
  const figures = [
    { label: "Needs you", value: inbox.total },
    { label: "Merged", value: merged.total, note: done.total > 0 && `${done.total} more done` },
    { label: "Healed", value: healed.length },
    {
      label: "Cost",
      value: cost.runs === 0 ? "None reported" : costInWords(cost.costUsd, cost),
      note: tokens > 0 && `${formatCount(tokens)} tokens in ${counted(cost.runs, "run")}`,
    },
    { label: "Running", value: running.length },
  ];
  const hasNews = merged.total + done.total + healed.length + cost.runs > 0;
  return (
    <section aria-label="While you were away" className="flex flex-col gap-2">
      <div className="flex min-h-7 items-center gap-3">
        <div className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-3">
          <h2 className="font-semibold text-lg">While you were away</h2>
          <p className="text-muted">Since {formatInstant(since)}</p>
        </div>
        {hasNews && (
          <ActionButton variant="quiet" icon={Check} act={startAfresh}>
            Mark as seen
          </ActionButton>
        )}
      </div>
      <dl className="grid grid-cols-3 gap-x-4 gap-y-2 rounded-lg border px-4 py-3 md:grid-cols-5">
        {figures.map(({ label, value, note }) => (
          <div key={label} className={label === "Cost" ? "max-md:order-last max-md:col-span-2" : undefined}>
            <dt className="text-muted text-sm">{label}</dt>
            <dd className="font-medium text-lg tabular-nums">{value}</dd>
            {note && <dd className="text-muted text-sm">{note}</dd>}
          </div>
        ))}
      </dl>
    </section>
  );
}
