import { useQuery } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { memo, useState } from "react";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import type { Schemas } from "@/api/records";
import { Markdown } from "@/text/Markdown";
import { Button } from "@/ui/Button";
import { RemoveButton } from "@/ui/ConfirmButton";
import { TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { RelativeTime } from "@/ui/RelativeTime";
import type { TabProps } from "../TaskTabs";
import { TextEditor } from "../TextEditor";

export const commentsQuery = (taskId: string) =>
  wholeList(["comment", "of", taskId], (paging) => api.GET("/tasks/{id}/comments", at(taskId, paging)));

export function Comments({ task, stale }: TabProps) {
  const [draft, setDraft] = useState("");
  const post = async () => {
    await api.POST("/tasks/{id}/comments", { ...at(task.id), body: { body: draft } });
    // Whatever was typed while it was being sent stays.
    setDraft((now) => (now.startsWith(draft) ? now.slice(draft.length) : now));
  };
  return (
    <>
      <Loaded what="the comments" query={useQuery(commentsQuery(task.id))}>
        {(comments) =>
          comments.length === 0 ? (
            <p className="px-4 pt-4 text-muted">No comments yet.</p>
          ) : (
            comments.map((comment) => <Comment key={comment.id} comment={comment} stale={stale} />)
          )
        }
      </Loaded>
      <div className="bg-page p-4">
        <Form submitLabel="Comment" submit={post}>
          <TextArea
            required
            rows={3}
            aria-label="New comment"
            placeholder="Write a comment, in Markdown"
            value={draft}
            onChange={({ target }) => setDraft(target.value)}
          />
        </Form>
      </div>
    </>
  );
}

const Comment = memo(function Comment({ comment, stale }: { comment: Schemas["Comment"]; stale: boolean }) {
  const [editing, setEditing] = useState(false);
  return (
    <article className="border-b px-4 pt-2 pb-3">
      <div className="flex items-center">
        <span className="truncate font-medium">{comment.author === "user" ? "You" : comment.authorName}</span>
        <span className="mr-auto ml-2 shrink-0 text-muted text-sm">
          <RelativeTime at={comment.createdAt} />
          {comment.updatedAt !== comment.createdAt && " · edited"}
        </span>
        <Button
          variant="quiet"
          disabled={stale}
          icon={Pencil}
          aria-label="Edit the comment"
          onClick={() => setEditing(true)}
        />
        <RemoveButton
          name="the comment"
          effect="It cannot be brought back."
          disabled={stale}
          act={() => api.DELETE("/comments/{id}", at(comment.id))}
        />
      </div>
      {editing ? (
        <TextEditor
          label="Comment"
          text={comment.body}
          save={(body) => api.PATCH("/comments/{id}", { ...at(comment.id), body: { body } })}
          onClose={() => setEditing(false)}
        />
      ) : (
        <Markdown text={comment.body} />
      )}
    </article>
  );
});
