import { useQuery } from "@tanstack/react-query";
import { Lock, LockOpen } from "lucide-react";
import { Link } from "wouter";
import { runQuery } from "@/api/queries";
import type { Workspace } from "@/api/records";
import { TaskLink } from "@/records/task/TaskLink";
import { plain } from "@/text/plain";
import { Elapsed } from "@/ui/Elapsed";

/** Who holds a workspace's folder, and for which task. */
export function FolderLock({ workspace: { lockHolder, lockHolderRunId, realPath } }: { workspace: Workspace }) {
  if (lockHolderRunId) return <Holder runId={lockHolderRunId} folder={realPath} />;
  if (lockHolder) {
    return (
      <span className="flex items-center gap-1.5">
        <Lock aria-hidden className="size-3.5 shrink-0 text-accent" />
        Held by {plain(lockHolder)}
      </span>
    );
  }
  return (
    <span className="flex items-center gap-1.5 text-muted">
      <LockOpen aria-hidden className="size-3.5" />
      Free
    </span>
  );
}

/** The run names its own agent, since that may be of another company. */
function Holder({ runId, folder }: { runId: string; folder: string }) {
  const run = useQuery(runQuery(runId)).data;
  return (
    <div className="flex min-w-0 gap-1.5">
      <Lock aria-hidden className="mt-0.75 size-3.5 shrink-0 text-accent" />
      {run ? (
        <div className="min-w-0">
          <p className="truncate">
            Held by{" "}
            {run.agentId ? (
              <Link href={`/agents/${run.agentId}`} className="font-medium hover:underline">
                {run.agentName}
              </Link>
            ) : (
              run.agentName.toLowerCase()
            )}{" "}
            for {run.taskId ? <TaskLink id={run.taskId} /> : "a reply"}
          </p>
          <p className="text-muted text-sm">
            <Link href={`/runs/${run.id}`} className="underline">
              Its run
            </Link>{" "}
            began <Elapsed from={run.createdAt} to={run.endedAt} /> ago
            {run.folder !== folder && `, in ${plain(run.folder)}, which overlaps this folder`}.
          </p>
        </div>
      ) : (
        "Held"
      )}
    </div>
  );
}
