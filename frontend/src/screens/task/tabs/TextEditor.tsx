import { useState } from "react";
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

export function TextEditor({ label, text, save, onClose }: Props) {
  const [original] = useState(text);
  const [draft, setDraft] = useState(text);
  const submit = async () => draft === original || save(draft);
  return (
    <div className="bg-page">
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
    </div>
  );
}
