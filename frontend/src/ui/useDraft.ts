import { useSyncExternalStore } from "react";
import { Value } from "@/state/value";

const drafts = new Value<Record<string, string>>({});

/** Text being typed, which outlives its box: a row scrolls out of view, or a change from elsewhere closes a dialog. */
export function useDraft(key: string) {
  const text = useSyncExternalStore(drafts.subscribe, () => drafts.get()[key] ?? "");
  const setText = (next: string) => setDraft(key, next);
  return [text, setText] as const;
}

/** Takes what was sent out of a draft. Whatever was typed while it was on its way stays. */
export function dropSent(key: string, sent: string) {
  const now = drafts.get()[key] ?? "";
  if (now.startsWith(sent)) drafts.set({ ...drafts.get(), [key]: now.slice(sent.length) });
}

export const setDraft = (key: string, text: string) => drafts.set({ ...drafts.get(), [key]: text });

/** Lets a draft follow its box to another key. */
export function moveDraft(from: string, to: string) {
  const { [from]: text, ...others } = drafts.get();
  if (text) drafts.set({ ...others, [to]: text });
}
