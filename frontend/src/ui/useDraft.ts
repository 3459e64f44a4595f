import { useSyncExternalStore } from "react";
import { toast } from "sonner";
import { readDraft, subscribeToDrafts, writeDraft } from "./draftStore";

/** The draft under a key, if there is one. A key holds the id of its record, or for a new one that of its company. */
export function useStoredDraft<T>(key: string | undefined) {
  return useSyncExternalStore(subscribeToDrafts, () => (key === undefined ? undefined : readDraft<T>(key)));
}

/** Text being typed, which outlives its box, its screen and a reload. */
export function useDraft(key: string) {
  return [useStoredDraft<string>(key) ?? "", (text: string) => setDraft(key, text)] as const;
}

export const setDraft = (key: string, text: string) => writeDraft(key, text || undefined);

/** Takes what was sent out of a draft. Whatever was typed while it was on its way stays. */
export function dropSent(key: string, sent: string) {
  const now = readDraft<string>(key) ?? "";
  if (now.startsWith(sent)) setDraft(key, now.slice(sent.length));
}

/** Lets a draft follow its box to another key. */
export function moveDraft(from: string, to: string) {
  const draft = readDraft(from);
  if (draft === undefined) return;
  writeDraft(from, undefined);
  writeDraft(to, draft);
}

/** Drops the draft of a form that is cancelled, and offers to bring it back. */
export function discardDraft(key: string) {
  const draft = readDraft(key);
  if (draft === undefined) return;
  writeDraft(key, undefined);
  toast("Draft discarded", {
    position: "top-center",
    action: { label: "Undo", onClick: () => writeDraft(key, draft) },
  });
}
