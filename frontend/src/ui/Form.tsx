import { useMutation } from "@tanstack/react-query";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { Button } from "./Button";
import { RestoredDraft } from "./DraftNotices";
import { readDraft } from "./draftStore";
import { Notice } from "./Notice";
import { FormRefusal, invalidControlOf, type Refusal, refusalOf, reveal } from "./refusal";
import { discardDraft } from "./useDraft";
import { DraftKey, dropSaved, type Edits } from "./useDraftField";

interface Props<Result> {
  submitLabel: string;
  /** Replaces submitLabel while a submission that can take long is under way. */
  busyLabel?: string;
  /** Gets a function that reads the control of a given name. */
  submit(field: (name: string) => string): Promise<Result>;
  onDone?(result: Result): void;
  onCancel?(): void;
  /**
   * Keeps what is changed in its named controls under this key, until it is saved or cancelled. The key holds
   * the id of the record, or for a new one that of its company. A form that takes a secret has none.
   */
  draft?: string;
  children: ReactNode;
}

export function submitOnShortcut(event: KeyboardEvent<HTMLFormElement>) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}

/** Submits once at a time. A refusal is shown beside its field, or else at the foot, and what was typed stays. */
export function Form<Result>({ submitLabel, busyLabel, submit, onDone, onCancel, draft, children }: Props<Result>) {
  const form = useRef<HTMLFormElement>(null);
  const [refusal, setRefusal] = useState<Refusal>();
  const mutation = useMutation({
    mutationFn: async (data: FormData) => {
      const sent = draft ? readDraft<Edits>(draft) : undefined;
      const result = await submit((name) => String(data.get(name) ?? "").trim());
      if (draft) dropSaved(draft, sent);
      return result;
    },
    onSuccess: (result) => onDone?.(result),
    onError: (error) => setRefusal(refusalOf(form.current, error)),
  });
  useEffect(() => {
    if (refusal?.control) reveal(refusal.control);
  }, [refusal]);
  const cancel = () => {
    if (draft) discardDraft(draft);
    onCancel?.();
  };
  return (
    <form
      ref={form}
      noValidate
      className="flex flex-col gap-3.5 bg-inherit"
      onKeyDown={submitOnShortcut}
      onChange={({ target }) => (target as EventTarget) === refusal?.control && setRefusal(undefined)}
      onSubmit={(event) => {
        event.preventDefault();
        if (mutation.isPending) return;
        const invalid = invalidControlOf(event.currentTarget);
        setRefusal(invalid);
        if (!invalid) mutation.mutate(new FormData(event.currentTarget));
      }}
    >
      <DraftKey value={draft}>
        <FormRefusal value={refusal}>{children}</FormRefusal>
      </DraftKey>
      {/* It is shown first. It comes after the fields, so that a dialog does not open with the focus on its button. */}
      <div className="order-first empty:hidden">{draft && <RestoredDraft draft={draft} />}</div>
      <div className="sticky bottom-0 -mt-1 -mb-2 flex flex-wrap justify-end gap-2 bg-inherit py-2">
        {refusal && !refusal.fieldId && (
          <div className="w-full">
            <Notice tone="bad">{refusal.error.message}</Notice>
          </div>
        )}
        {onCancel && <Button onClick={cancel}>Cancel</Button>}
        <Button type="submit" variant="primary" disabled={mutation.isPending}>
          {(mutation.isPending && busyLabel) || submitLabel}
        </Button>
      </div>
    </form>
  );
}
