import { api, at } from "@/api/client";
import type { Schemas } from "@/api/records";
import { readTask } from "@/api/writes";
import { queryClient } from "@/live/connection";
import { askForAgentIfLacking } from "@/records/agent/successor";
import { useValue, Value } from "@/state/value";
import { storeIfRoom } from "@/ui/draftStore";

/** The lines that a comment is about. */
export type Place = Pick<Schemas["Comment"], "path" | "line" | "endLine" | "quote">;

export type UnsentComment = Place & { body: string };

const storageKey = "agentco.unsentComments";
const none: UnsentComment[] = [];

const stored = (): Record<string, UnsentComment[]> => JSON.parse(localStorage.getItem(storageKey) ?? "{}");

/** By task, the comments on its diff that wait to be sent together. They outlast a reload. */
const unsent = new Value(stored());
addEventListener("storage", ({ key }) => key === storageKey && unsent.set(stored()));

function change(taskId: string, edit: (comments: UnsentComment[]) => UnsentComment[]) {
  const all = Object.entries({ ...unsent.get(), [taskId]: edit(unsent.get()[taskId] ?? none) });
  unsent.set(Object.fromEntries(all.filter(([, comments]) => comments.length > 0)));
  storeIfRoom(storageKey, unsent.get());
}

export const useUnsent = (taskId: string) => useValue(unsent)[taskId] ?? none;

export const addUnsent = (taskId: string, comment: UnsentComment) => change(taskId, (others) => [...others, comment]);

/** They are compared by value, since a change in another tab replaces them all. */
export function dropUnsent(taskId: string, ...dropped: UnsentComment[]) {
  const gone = dropped.map((comment) => JSON.stringify(comment));
  change(taskId, (comments) => comments.filter((comment) => !gone.includes(JSON.stringify(comment))));
}

/** Several buttons send the same comments, so each sending waits for the last one to take its own away. */
let lastSending: Promise<unknown> = Promise.resolve();

/** Sends a task's unsent comments, and after them a last one unless that is blank. With now, they interrupt the agent. */
export function sendComments(taskId: string, last = "", now = false) {
  const sending = lastSending.then(() => post(taskId, last, now));
  lastSending = sending.catch(() => undefined);
  return sending;
}

async function post(taskId: string, last: string, now: boolean) {
  const onLines = unsent.get()[taskId] ?? none;
  if (onLines.length > 0) {
    const comments = [...onLines, ...(last.trim() ? [{ body: last }] : [])].map((comment) => ({ ...comment, now }));
    await api.POST("/tasks/{id}/comment-batches", { ...at(taskId), body: { comments } });
    dropUnsent(taskId, ...onLines);
    // That was a review, of which no event tells.
    void queryClient.invalidateQueries({ queryKey: ["diff", taskId] });
  } else if (last.trim()) {
    await api.POST("/tasks/{id}/comments", { ...at(taskId), body: { body: last, now } });
  }
}

/** Without a chosen agent, it asks for one if the task's own is missing or terminated. */
export async function sendBack(taskId: string, note: string, chosenAgentId?: string) {
  const assigneeAgentId = chosenAgentId || (await askForAgentIfLacking(await readTask(taskId), "Send back"));
  await sendComments(taskId);
  await api.POST("/tasks/{id}/send-back", { ...at(taskId), body: { body: note, assigneeAgentId } });
}
