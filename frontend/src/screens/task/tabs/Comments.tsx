import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import { TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Comment } from "../Comment";
import type { TabProps } from "../TaskTabs";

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
