import { History } from "lucide-react";
import { Link } from "wouter";
import { formatUsd } from "@/text/format";
import { plain } from "@/text/plain";
import { Elapsed } from "@/ui/Elapsed";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";
import { Empty } from "@/ui/States";
import { Status } from "@/ui/Status";
import type { TabProps } from "../TaskTabs";

export function Runs({ runs: { query } }: TabProps) {
  return (
    <Loaded what="the task's runs" query={query}>
      {(runs) =>
        runs.length === 0 ? (
          <Empty icon={History} title="No runs yet">
            Each go that an agent has at this task is listed here.
          </Empty>
        ) : (
          runs.map((run, index) => (
            <Link key={run.id} href={`/runs/${run.id}`} className="border-b px-4 py-2 -outline-offset-2 hover:bg-hover">
              <div className="flex items-center gap-3">
                <span className="min-w-0 flex-1 truncate font-medium">
                  Run {runs.length - index} · {run.agentName}
                </span>
                <Status status={run.status} />
              </div>
              <p className="flex gap-3 text-muted text-sm">
                <RelativeTime at={run.createdAt} />
                {run.startedAt && <Elapsed from={run.startedAt} to={run.endedAt} />}
                <span>{typeof run.usage?.costUsd === "number" ? formatUsd(run.usage.costUsd) : "Cost unknown"}</span>
              </p>
              <p className="wrap-anywhere line-clamp-2 text-muted">{plain(run.detail || run.result)}</p>
            </Link>
          ))
        )
      }
    </Loaded>
  );
}
