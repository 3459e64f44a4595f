import type { ReactNode } from "react";
import { RestoredDraft } from "@/ui/DraftNotices";
import { writeDraft } from "@/ui/draftStore";
import { Field, Input, TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { discardDraft } from "@/ui/useDraft";
import { type Draft, draftKey } from "./draft";

interface Props<Saved> {
  /** That of the document, or for a new one that of its company. */
  id: string;
  draft: Draft;
  onChange(draft: Draft): void;
  save(): Promise<Saved>;
  onDone(saved: Saved): void;
  onCancel(): void;
  /** Stands above the fields. */
  children?: ReactNode;
}

export function Editor<Saved>({ id, draft, onChange, save, onDone, onCancel, children }: Props<Saved>) {
  const isNew = draft.baseVersion === 0;
  const done = (saved: Saved) => {
    writeDraft(draftKey(id), undefined);
    onDone(saved);
  };
  const cancel = () => {
    discardDraft(draftKey(id));
    onCancel();
  };
  return (
    <div className="relative overflow-y-auto bg-page px-6">
      <div className="mx-auto max-w-3xl bg-inherit py-5">
        <Form submitLabel="Save" submit={save} onDone={done} onCancel={cancel}>
          <RestoredDraft draft={draftKey(id)} />
          {children}
          <Field label="Title">
            <Input
              name="title"
              required
              autoFocus={isNew}
              value={draft.title}
              onChange={({ target }) => onChange({ ...draft, title: target.value })}
            />
          </Field>
          <Field label="Text">
            <TextArea
              name="body"
              autoFocus={!isNew}
              placeholder="Markdown"
              className="h-[max(12rem,100vh-16rem)] font-mono text-sm"
              value={draft.body}
              onChange={({ target }) => onChange({ ...draft, body: target.value })}
            />
          </Field>
        </Form>
      </div>
    </div>
  );
}
