import { useQuery } from "@tanstack/react-query";
import { api, at } from "@/api/client";
import { commentsQuery } from "@/api/queries";
import { MentionBox } from "@/records/message/MentionBox";
import { Replying } from "@/records/message/Replying";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { dropSent, useDraft } from "@/ui/useDraft";
import { Comment } from "./Comment";
import type { TabProps } from "./TabProps";

export function Comments({ task, stale }: TabProps) {
  const key = `comment ${task.id}`;
  const [draft, setDraft] = useDraft(key);
  const post = async () => {
    await api.POST("/tasks/{id}/comments", { ...at(task.id), body: { body: draft } });
    dropSent(key, draft);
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
      <div className="bg-page px-4 pb-4">
        <Replying here={({ taskId }) => taskId === task.id} />
        <Form submitLabel="Comment" submit={post}>
          <MentionBox
            required
            rows={3}
            aria-label="New comment"
            placeholder="Write a comment, in Markdown. @Name gets that agent's reply."
            value={draft}
            onChange={setDraft}
          />
        </Form>
      </div>
    </>
  );
}
