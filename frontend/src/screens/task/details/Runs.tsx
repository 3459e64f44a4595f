import { useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { Link } from "wouter";
import { taskRunsQuery } from "@/api/queries";
import type { Run, Task } from "@/api/records";
import { RewindButton } from "@/records/run/Rewind";
import { runName } from "@/records/run/runName";
import { formatCost } from "@/text/format";
import { plain } from "@/text/plain";
import { Elapsed } from "@/ui/Elapsed";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";
import { Empty } from "@/ui/States";
import { Status } from "@/ui/Status";

export function Runs({ task, stale }: { task: Task; stale: boolean }) {
  const query = useQuery(taskRunsQuery(task.id));
  return (
    <Loaded what="the task's runs" query={query}>
      {(runs) =>
        runs.length === 0 ? (
          <Empty icon={History} title="No runs yet">
            Each go that an agent has at this task is listed here.
          </Empty>
        ) : (
          runs.map((run) => <RunRow key={run.id} run={run} name={runName(run, runs)} stale={stale} />)
        )
      }
    </Loaded>
  );
}

function RunRow({ run, name, stale }: { run: Run; name: string; stale: boolean }) {
  const cost =
    typeof run.usage?.costUsd === "number" ? formatCost(run.usage.costUsd, run.usage.costEstimated) : "Cost unknown";
  return (
    <div className="relative border-b hover:bg-hover">
      <Link href={`/runs/${run.id}`} className="block px-4 py-2 -outline-offset-2">
        <div className="flex items-center gap-3">
          <span className="min-w-0 flex-1 truncate font-medium">{name}</span>
          <Status status={run.status} />
        </div>
        <p className="flex gap-3 text-muted text-sm">
          <RelativeTime at={run.createdAt} />
          {run.startedAt && <Elapsed from={run.startedAt} to={run.endedAt} />}
          {run.kind !== "command" && <span>{cost}</span>}
        </p>
        <p className="wrap-anywhere line-clamp-2 pr-22 text-muted">{plain(run.detail || run.result)}</p>
      </Link>
      <RewindButton
        run={run}
        variant="quiet"
        aria-label={`Rewind to before ${name}`}
        className="absolute top-7 right-1.5 h-6!"
        disabled={stale}
      />
    </div>
  );
}
