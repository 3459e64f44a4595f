import { Hand } from "lucide-react";
import type { Approval } from "@/api/records";
import { Request } from "@/records/approval/Request";
import { Subject } from "@/records/approval/Subject";
import { plain } from "@/text/plain";
import { Status } from "@/ui/Status";
import { Card } from "./Card";

/** A question or an approval, with the ways to answer it or with its answer. */
export function Asked({ approval }: { approval: Approval }) {
  const { kind, status, agentName, createdAt } = approval;
  const title = plain(approval.title);
  const heading = (
    <span className="py-1">
      {status === "pending" && <Hand aria-hidden className="mr-2 inline size-3.5 align-[-2px] text-warn" />}
      <span className="font-normal text-muted">{agentName || "Agentco"} asks:</span> {title}
    </span>
  );
  // The answer that an agent gets follows as a comment.
  const outcome = (
    <Status status={kind === "question" && status === "approved" ? "answered" : status} className="mr-2 text-sm" />
  );
  return (
    <Card label={title} heading={heading} at={createdAt} aside={status !== "pending" && outcome}>
      {status === "pending" ? <Request approval={approval} /> : <Subject approval={approval} />}
    </Card>
  );
}
