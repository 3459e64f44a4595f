import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Approval } from "@/api/records";
import { kinds } from "@/records/approval/kinds";
import { Request } from "@/records/approval/Request";
import { Subject } from "@/records/approval/Subject";
import { plain } from "@/text/plain";
import { Status } from "@/ui/Status";
import { Card, Remedy } from "./Card";

function addressOf({ kind, runId, taskKey }: Approval) {
  if (kind === "connector") return "/connectors";
  if (runId && (kind === "tool" || kind === "host" || !taskKey)) return `/runs/${runId}`;
  if (taskKey) return `/tasks/${taskKey}`;
  if (kind === "host" || kind === "github") return "/workspaces";
  return kind === "budget" ? "/costs" : "/channels";
}

/** children are the tasks that wait for its answer. */
export function ApprovalCard({ approval, children }: { approval: Approval; children?: ReactNode }) {
  const { kind, status, taskKey, agentName, updatedAt } = approval;
  const aside = (
    <>
      <span className="truncate">
        {kinds[kind].label} from {kind === "outsider" ? "GitHub" : agentName || "Agentco"}
      </span>
      {taskKey && (
        <Link href={`/tasks/${taskKey}`} className="shrink-0 text-accent hover:underline">
          {taskKey}
        </Link>
      )}
    </>
  );
  return (
    <Card title={plain(approval.title)} href={addressOf(approval)} at={updatedAt} aside={aside}>
      {status === "pending" ? (
        <Request approval={approval} className="border-b bg-panel px-4 py-3" />
      ) : (
        <>
          <div className="flex flex-col gap-2.5 border-b px-4 py-3 empty:hidden">
            <Subject approval={approval} />
          </div>
          <Remedy>
            <Status status={kind === "question" && status === "approved" ? "answered" : status} />
            <span className="whitespace-pre-line">{plain(approval.answer)}</span>
            {approval.always && (
              <span className="text-muted">Always, for this {kind === "host" ? "workspace" : "agent"}</span>
            )}
          </Remedy>
        </>
      )}
      {children}
    </Card>
  );
}
