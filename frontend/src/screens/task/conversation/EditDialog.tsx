import { useQuery } from "@tanstack/react-query";
import { api, at } from "@/api/client";
import { byId } from "@/api/lists";
import { commentsQuery } from "@/api/queries";
import type { Task } from "@/api/records";
import { editTask } from "@/api/writes";
import { Dialog } from "@/ui/Dialog";
import { Overtaken } from "@/ui/DraftNotices";
import { Field, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { useDraftText } from "@/ui/useDraftField";

interface Props {
  id: string;
  label: string;
  /** The API's name for the text. */
  name: string;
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
    return (
      <TextEditor
        id={id}
        label="Description"
        name="description"
        text={task.description}
        save={save}
        onClose={onClose}
      />
    );
  }
  const save = (body: string) => api.PATCH("/comments/{id}", { ...at(id), body: { body } });
  return (
    comment && <TextEditor id={id} label="Comment" name="body" text={comment.body} save={save} onClose={onClose} />
  );
}

function TextEditor({ id, label, name, text, save, onClose }: Props) {
  const key = `${name} ${id}`;
  const [draft, setDraft, overtaken] = useDraftText(name, text, key);
  const submit = async () => draft === text || save(draft);
  return (
    <Dialog title={`Edit the ${label.toLowerCase()}`} onClose={onClose}>
      <Form draft={key} submitLabel="Save" submit={submit} onDone={onClose} onCancel={onClose}>
        <Field label={label} labelHidden>
          <TextArea
            autoFocus
            name={name}
            rows={Math.min(16, Math.max(5, draft.split("\n").length + 1))}
            value={draft}
            onChange={({ target }) => setDraft(target.value)}
          />
        </Field>
        {overtaken && <Overtaken saved={text} />}
      </Form>
    </Dialog>
  );
}
