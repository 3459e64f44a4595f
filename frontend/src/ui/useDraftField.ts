// The draft of a form holds only the fields that were changed, so the others follow what is saved.
import { createContext, use, useState } from "react";
import { readDraft, writeDraft } from "./draftStore";
import { useStoredDraft } from "./useDraft";

interface Edit {
  value: unknown;
  /** What was saved when the edit began. */
  base: unknown;
}

/** By the name of each changed field. */
export type Edits = Record<string, Edit>;

/** The key of the surrounding Form's draft, if it keeps one. */
export const DraftKey = createContext<string | undefined>(undefined);

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** A form trims what it sends. */
const asSent = (value: unknown) => (typeof value === "string" ? value.trim() : value);

const writeEdits = (key: string, edits: Edits) => writeDraft(key, Object.keys(edits).length > 0 ? edits : undefined);

function useEdit<T>(key: string | undefined, name: string, saved: T) {
  const [withoutDraft, setWithoutDraft] = useState(saved);
  const edit = useStoredDraft<Edits>(key)?.[name];
  const set = (value: T, base: unknown) => {
    if (key === undefined) return setWithoutDraft(value);
    const { [name]: _, ...others } = readDraft<Edits>(key) ?? {};
    writeEdits(key, same(value, saved) ? others : { ...others, [name]: { value, base } });
  };
  const unedited = key === undefined ? withoutDraft : saved;
  return {
    value: edit ? (edit.value as T) : unedited,
    base: edit ? edit.base : saved,
    overtaken: edit !== undefined && !same(edit.base, saved) && !same(asSent(edit.value), asSent(saved)),
    set,
  };
}

/**
 * The state of a typed field, kept in the draft of its Form, or outside one in the draft that is named.
 * The third result says that another value was saved since the edit began, which the field must show.
 */
export function useDraftText<T>(name: string, saved: T, draft?: string) {
  const key = use(DraftKey);
  const { value, base, overtaken, set } = useEdit(draft ?? key, name, saved);
  return [value, (next: T) => set(next, base), overtaken] as const;
}

/** The same for a field that is picked. Picking again is little work, so a value that was saved since wins. */
export function useDraftChoice<T>(name: string, saved: T, draft?: string) {
  const key = use(DraftKey);
  const { value, overtaken, set } = useEdit(draft ?? key, name, saved);
  return [overtaken ? saved : value, (next: T) => set(next, saved)] as const;
}

/** Takes what was saved out of a form's draft. Whatever was typed while it was on its way stays. */
export function dropSaved(key: string, sent: Edits = {}) {
  const kept: Edits = {};
  for (const [name, edit] of Object.entries(readDraft<Edits>(key) ?? {})) {
    if (!same(edit.value, sent[name]?.value)) kept[name] = { ...edit, base: sent[name]?.value ?? edit.base };
  }
  writeEdits(key, kept);
}
