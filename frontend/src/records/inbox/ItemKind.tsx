import { Hand, MessagesSquare } from "lucide-react";
import type { InboxItem } from "@/api/records";
import { kinds } from "@/records/approval/kinds";
import { Status } from "@/ui/Status";

const statuses = {
  blocked: "blocked",
  failure: "blocked",
  review: "in_review",
  company: "paused",
  connector: "auth_required",
  agent: "waiting",
  budget: "waiting",
  backlog: "waiting",
  stalled: "waiting",
  unassigned: "waiting",
} as const;

/** What kind of item it is, as a shape, a colour and a word. */
export function ItemKind({ item: { kind, approval } }: { item: InboxItem }) {
  if (kind !== "approval" && kind !== "messages") return <Status status={statuses[kind]} />;
  return (
    <span className="inline-flex shrink-0 items-center gap-1.5 whitespace-nowrap">
      {approval ? (
        <Hand aria-hidden className="size-3.5 shrink-0 text-warn" />
      ) : (
        <MessagesSquare aria-hidden className="size-3.5 shrink-0 text-muted" />
      )}
      {approval ? kinds[approval.kind].label : "Message"}
    </span>
  );
}
