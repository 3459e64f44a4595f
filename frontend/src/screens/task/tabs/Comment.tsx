import { Pencil } from "lucide-react";
import { memo, useState } from "react";
import { Link, useParams } from "wouter";
import { api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { useCompany } from "@/records/company/current";
import { authorOf } from "@/records/message/author";
import { visible } from "@/text/exact";
import { Markdown } from "@/text/Markdown";
import { Button } from "@/ui/Button";
import { RemoveButton } from "@/ui/ConfirmButton";
import { RelativeTime } from "@/ui/RelativeTime";
import type { Place } from "./place";
import { TextEditor } from "./TextEditor";

export function PlaceLabel({ path, line, quote }: Place) {
  return (
    <span className="block border-edge border-l-2 pl-2 font-mono text-sm">
      <span className="wrap-anywhere">{visible(line ? `${path}:${line}` : path)}</span>{" "}
      <span className="block truncate text-muted">{visible(quote.slice(0, 200).trim())}</span>
    </span>
  );
}

interface Props {
  comment: Schemas["Comment"];
  stale: boolean;
  /** The diff lets go of a row that scrolls out of view, and so has no place for an edit. */
  inDiff?: boolean;
  /** It need not name its line. */
  underLine?: boolean;
}

export const Comment = memo(function Comment({ comment, stale, inDiff, underLine }: Props) {
  const { key } = useParams<{ key: string }>();
  const { keyPrefix } = useCompany();
  const [editing, setEditing] = useState(false);
  return (
    <article className="border-b px-4 pt-2 pb-3">
      <div className="flex items-center">
        <span className="truncate font-medium">{authorOf(comment)}</span>
        <span className="mr-auto ml-2 shrink-0 text-muted text-sm">
          <RelativeTime at={comment.createdAt} />
          {comment.updatedAt !== comment.createdAt && " · edited"}
        </span>
        {!inDiff && (
          <Button
            variant="quiet"
            disabled={stale}
            icon={Pencil}
            aria-label="Edit the comment"
            onClick={() => setEditing(true)}
          />
        )}
        <RemoveButton
          name="the comment"
          effect="It cannot be brought back."
          disabled={stale}
          act={() => api.DELETE("/comments/{id}", at(comment.id))}
        />
      </div>
      {comment.path && !underLine && (
        <Link
          href={`/tasks/${key}?tab=changes&file=${encodeURIComponent(comment.path)}`}
          className="mb-1.5 block hover:text-accent"
        >
          <PlaceLabel {...comment} />
        </Link>
      )}
      {editing ? (
        <TextEditor
          label="Comment"
          text={comment.body}
          save={(body) => api.PATCH("/comments/{id}", { ...at(comment.id), body: { body } })}
          onClose={() => setEditing(false)}
        />
      ) : (
        <Markdown text={comment.body} keyPrefix={keyPrefix} />
      )}
    </article>
  );
});
