import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { taskQuery } from "@/api/queries";
import type { Approval } from "@/api/records";
import { kinds } from "@/records/approval/kinds";
import { Request, TitledRequest } from "@/records/approval/Request";
import { Subject } from "@/records/approval/Subject";
import { plain } from "@/text/plain";
import { RelativeTime } from "@/ui/RelativeTime";
import { Status } from "@/ui/Status";
import { BlockedTask } from "./BlockedTask";
import { Card, Remedy } from "./Card";

function addressOf({ kind, runId, taskKey }: Approval) {
  if (kind === "connector") return "/connectors";
  if (runId && (kind === "tool" || kind === "host" || !taskKey)) return `/runs/${runId}`;
  if (taskKey) return `/tasks/${taskKey}`;
  if (kind === "host" || kind === "github") return "/workspaces";
  return kind === "budget" ? "/costs" : "/channels";
}

export function ApprovalCard({ approval, stale }: { approval: Approval; stale: boolean }) {
  const { kind, status, taskId, taskKey, agentName, updatedAt } = approval;
  if (status === "pending" && kind === "resume" && taskId)
    return <ResumeProposal approval={approval} taskId={taskId} stale={stale} />;
  const aside = (
    <>
      <span className="max-w-64 truncate text-muted">
        {kinds[kind].label} from {kind === "outsider" ? "GitHub" : agentName || "Agentco"}
      </span>
      {taskKey && (
        <Link href={`/tasks/${taskKey}`} className="shrink-0 text-accent hover:underline">
          {taskKey}
        </Link>
      )}
      <RelativeTime at={updatedAt} className="shrink-0 text-muted text-sm" />
    </>
  );
  // A question is often all title, and the end of a host's name says whose it is, so those are not cut.
  const wrap = kind === "question" || kind === "host";
  return (
    <Card title={plain(approval.title)} href={addressOf(approval)} aside={aside} wrap={wrap}>
      {status === "pending" ? (
        <Request approval={approval} className="bg-panel px-4 py-3" />
      ) : (
        <>
          <div className="flex flex-col gap-2.5 border-b px-4 py-3 empty:hidden">
            <Subject approval={approval} />
          </div>
          <Remedy actions={null}>
            <Status status={kind === "question" && status === "approved" ? "answered" : status} />
            <span className="whitespace-pre-line">{plain(approval.answer)}</span>
            {approval.always && (
              <span className="text-muted">Always, for this {kind === "host" ? "workspace" : "agent"}</span>
            )}
          </Remedy>
        </>
      )}
    </Card>
  );
}

function ResumeProposal({ approval, taskId, stale }: { approval: Approval; taskId: string; stale: boolean }) {
  const task = useQuery(taskQuery(taskId)).data;
  return (
    task && (
      <BlockedTask task={task} stale={stale}>
        <TitledRequest approval={approval} />
      </BlockedTask>
    )
  );
}
