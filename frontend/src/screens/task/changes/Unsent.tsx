import type { Task } from "@/api/records";
import { sendBack, sendComments, useUnsent } from "@/records/review/unsentComments";
import { counted } from "@/text/format";
import { ActionButton } from "@/ui/Action";

/** Sends the comments on lines that the person has collected. */
export function Unsent({ task, stale }: { task: Task; stale: boolean }) {
  const count = useUnsent(task.id).length;
  if (count === 0) return null;
  const inReview = task.status === "in_review";
  return (
    <section
      aria-label="Unsent comments"
      className="flex shrink-0 items-center gap-2 border-t bg-panel px-4 py-2 max-md:flex-wrap max-md:*:grow in-data-keyboard:hidden"
    >
      <p className="min-w-0 flex-1 max-md:basis-full max-md:text-sm">{counted(count, "comment")} not sent yet</p>
      <ActionButton variant={inReview ? "secondary" : "primary"} disabled={stale} act={() => sendComments(task.id)}>
        Send together
      </ActionButton>
      {inReview && (
        <ActionButton variant="primary" disabled={stale} act={() => sendBack(task.id, "")}>
          Send back with them
        </ActionButton>
      )}
    </section>
  );
}
