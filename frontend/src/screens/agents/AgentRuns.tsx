import { Link } from "wouter";
import { api, at } from "@/api/client";
import { pagedList, usePaged } from "@/api/lists";
import type { Run } from "@/api/records";
import { isHeartbeat } from "@/records/run/runName";
import { formatCost, formatCount } from "@/text/format";
import { plain } from "@/text/plain";
import { Elapsed } from "@/ui/Elapsed";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";
import { Status } from "@/ui/Status";
import { VirtualList } from "@/ui/VirtualList";

const keyOf = ({ id }: Run) => id;

export function AgentRuns({ agentId }: { agentId: string }) {
  const { query, loadMore } = usePaged(
    pagedList(["run", "by", agentId], (paging) => api.GET("/agents/{id}/runs", at(agentId, paging))),
  );
  return (
    <div className="flex min-h-28 flex-1 flex-col">
      <h2 className="flex h-10 shrink-0 items-center border-b px-4 font-medium text-muted text-sm">Runs</h2>
      <Loaded what="the runs" query={query}>
        {(runs) =>
          runs.length === 0 ? (
            <p className="px-4 py-2 text-muted">No runs yet.</p>
          ) : (
            <VirtualList label="Runs" items={runs} keyOf={keyOf} rowHeight={55} onEndReached={loadMore}>
              {(run) => <RunRow run={run} />}
            </VirtualList>
          )
        }
      </Loaded>
    </div>
  );
}

function usageOf({ usage: { inputTokens, outputTokens, costUsd, costEstimated }, endedAt }: Run) {
  const tokens = [
    inputTokens !== null && `${formatCount(inputTokens)} in`,
    outputTokens !== null && `${formatCount(outputTokens)} out`,
  ].filter(Boolean);
  if (costUsd !== null) return [...tokens, formatCost(costUsd, costEstimated)].join(" · ");
  if (tokens.length > 0) return [...tokens, "cost unknown"].join(" · ");
  return endedAt ? "Usage unknown" : "No usage yet";
}

function RunRow({ run }: { run: Run }) {
  return (
    <Link href={`/runs/${run.id}`} className="block border-b px-4 py-2 -outline-offset-2 hover:bg-hover">
      <div className="flex items-center gap-3">
        <span className="min-w-16 shrink-0 text-muted tabular-nums">{run.taskKey}</span>
        <span className="min-w-0 flex-1 truncate">
          {run.step === "review" && <span className="mr-2 font-medium">Review</span>}
          {run.step === "reply" && <span className="mr-2 font-medium">{isHeartbeat(run) ? "Check-in" : "Reply"}</span>}
          {plain((run.detail || run.result).slice(0, 300))}
        </span>
        <Status status={run.status} className="min-w-24" />
        <RelativeTime at={run.createdAt} className="w-14 shrink-0 text-right text-muted text-sm" />
      </div>
      <div className="flex gap-3 text-muted text-sm">
        <span className="min-w-16">{run.startedAt && <Elapsed from={run.startedAt} to={run.endedAt} />}</span>
        {usageOf(run)}
      </div>
    </Link>
  );
}
