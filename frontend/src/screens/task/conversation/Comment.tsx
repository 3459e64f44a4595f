import { Check, CheckCheck, Pencil } from "lucide-react";
import { memo } from "react";
import { Link } from "wouter";
import { api, at } from "@/api/client";
import type { Schemas, Task } from "@/api/records";
import { useCompany } from "@/records/company/current";
import { authorOf, isFromGitHub } from "@/records/message/author";
import type { Place } from "@/records/review/unsentComments";
import { visible } from "@/text/exact";
import { Markdown } from "@/text/Markdown";
import { ActionButton } from "@/ui/Action";
import { Button } from "@/ui/Button";
import { RemoveButton } from "@/ui/ConfirmButton";
import { Card } from "./Card";

export function PlaceLabel({ path, line, endLine, quote }: Place) {
  const lines = endLine ? `${line}–${endLine}` : line;
  return (
    <span className="block border-edge border-l-2 pl-2 font-mono text-sm">
      <span className="wrap-anywhere">{visible(line ? `${path}:${lines}` : path)}</span>{" "}
      <span className="block truncate text-muted">{visible(quote.trim().split("\n")[0]?.slice(0, 200) ?? "")}</span>
    </span>
  );
}

interface Props {
  comment: Schemas["Comment"];
  task: Task;
  stale: boolean;
  /** It need not name its lines. */
  underLine?: boolean;
  onEdit?(id: string): void;
}

export const Comment = memo(function Comment({ comment, task, stale, underLine, onEdit }: Props) {
  const { keyPrefix } = useCompany();
  const author = authorOf(comment);
  const aside = (
    <>
      <Delivery comment={comment} task={task} stale={stale} />
      {onEdit && (
        <Button
          variant="quiet"
          disabled={stale}
          icon={Pencil}
          aria-label="Edit the comment"
          onClick={() => onEdit(comment.id)}
        />
      )}
      <RemoveButton
        name="the comment"
        effect="It cannot be brought back. An agent that has got it still knows it."
        disabled={stale}
        act={() => api.DELETE("/comments/{id}", at(comment.id))}
      />
    </>
  );
  return (
    <Card
      own={comment.author === "user"}
      label={`Comment from ${author}`}
      heading={author}
      at={comment.createdAt}
      aside={aside}
    >
      {comment.path && !underLine && (
        <Link
          href={`/tasks/${task.key}?tab=changes&file=${encodeURIComponent(comment.path)}`}
          className="hover:text-accent"
        >
          <PlaceLabel {...comment} />
        </Link>
      )}
      <Markdown text={comment.body} keyPrefix={keyPrefix} fromGitHub={isFromGitHub(comment.author)} />
    </Card>
  );
});

/** How far a comment to a live run has come. */
function Delivery({ comment: { id, delivery, now }, task, stale }: Props) {
  if (!delivery) return null;
  const Icon = delivery === "sent" ? Check : CheckCheck;
  return (
    <>
      <span className="flex shrink-0 items-center gap-1 px-1 text-muted text-sm">
        <Icon aria-hidden className={`size-3.5 ${delivery === "delivered" ? "text-good" : ""}`} />
        {delivery === "sent" ? "Sent" : "Delivered"}
      </span>
      {delivery === "sent" && !now && task.status === "in_progress" && (
        <ActionButton
          variant="quiet"
          className="text-accent!"
          title="Stop what the agent is doing, so that it reads this now"
          disabled={stale}
          act={() => api.PATCH("/comments/{id}", { ...at(id), body: { now: true } })}
        >
          Interrupt
        </ActionButton>
      )}
    </>
  );
}
