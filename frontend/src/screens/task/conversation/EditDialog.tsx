import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, at } from "@/api/client";
import { byId } from "@/api/lists";
import { commentsQuery } from "@/api/queries";
import type { Task } from "@/api/records";
import { editTask } from "@/api/writes";
import { Dialog } from "@/ui/Dialog";
import { TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Notice } from "@/ui/Notice";

interface Props {
  label: string;
  /** The stored text. A change to it is announced, and leaves the draft alone. */
  text: string;
  save(text: string): Promise<unknown>;
  onClose(): void;
}

/** Edits a comment or, given the task's own id, its description. */
export function EditDialog({ task, id, onClose }: { task: Task; id: string; onClose(): void }) {
  const comment = byId(useQuery(commentsQuery(task.id)), id);
  if (id === task.id) {
    const save = (description: string) => editTask(id, { description });
    return <TextEditor label="Description" text={task.description} save={save} onClose={onClose} />;
  }
  const save = (body: string) => api.PATCH("/comments/{id}", { ...at(id), body: { body } });
  return comment && <TextEditor label="Comment" text={comment.body} save={save} onClose={onClose} />;
}

function TextEditor({ label, text, save, onClose }: Props) {
  const [original] = useState(text);
  const [draft, setDraft] = useState(text);
  const submit = async () => draft === original || save(draft);
  return (
    <Dialog title={`Edit the ${label.toLowerCase()}`} onClose={onClose}>
      <Form submitLabel="Save" submit={submit} onDone={onClose} onCancel={onClose}>
        <TextArea
          autoFocus
          aria-label={label}
          rows={Math.min(16, Math.max(5, draft.split("\n").length + 1))}
          value={draft}
          onChange={({ target }) => setDraft(target.value)}
        />
        {text !== original && text.trim() !== draft.trim() && (
          <Notice tone="warn">
            This was changed elsewhere while you were editing. Saving replaces the new text:{"\n"}
            {text || "(empty)"}
          </Notice>
        )}
      </Form>
    </Dialog>
  );
}
