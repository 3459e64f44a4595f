// Drafts are kept in localStorage, each under a key of its own, so that a tab writes only the one that it changes.
import { toast } from "sonner";

const prefix = "agentco.draft.";
const keptDays = 30;
const mostKept = 200;

interface Stored {
  at: number;
  value: unknown;
}

/** The drafts that this tab has read or written. They last while it is open, even if the storage is full. */
const known = new Map<string, unknown>();
const listeners = new Set<() => void>();
let toldOfFullStorage = false;

function load(storageKey: string): Stored | undefined {
  try {
    return JSON.parse(localStorage.getItem(storageKey) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Writes typed text to localStorage. If that is full it says so once, and does not throw. */
export function storeIfRoom(storageKey: string, value: unknown) {
  try {
    localStorage.setItem(storageKey, JSON.stringify(value));
  } catch {
    if (!toldOfFullStorage) toast.warning("The browser has no room for drafts. What you type lasts until a reload.");
    toldOfFullStorage = true;
  }
}

export function readDraft<T>(key: string) {
  if (!known.has(key)) known.set(key, load(prefix + key)?.value);
  return known.get(key) as T | undefined;
}

/** A value of undefined drops the draft. Never give it a secret. */
export function writeDraft(key: string, value: unknown) {
  known.set(key, value);
  if (value === undefined) localStorage.removeItem(prefix + key);
  else storeIfRoom(prefix + key, { at: Date.now(), value });
  for (const listener of listeners) listener();
}

export function subscribeToDrafts(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Drops the drafts that have long been untouched, such as those of removed records. */
function dropOldDrafts() {
  const oldestKept = Date.now() - keptDays * 86_400_000;
  const newestFirst = Object.keys(localStorage)
    .filter((storageKey) => storageKey.startsWith(prefix))
    .map((storageKey) => ({ storageKey, at: load(storageKey)?.at ?? 0 }))
    .sort((a, b) => b.at - a.at);
  for (const [index, { storageKey, at }] of newestFirst.entries()) {
    if (index >= mostKept || at < oldestKept) localStorage.removeItem(storageKey);
  }
}

/** Tidies the stored drafts, and from then on shows what other tabs do to them. */
export function startDrafts() {
  dropOldDrafts();
  addEventListener("storage", ({ key }) => {
    if (!key?.startsWith(prefix)) return;
    known.delete(key.slice(prefix.length));
    for (const listener of listeners) listener();
  });
}
