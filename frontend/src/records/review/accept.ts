import { QueryObserver } from "@tanstack/react-query";
import { toast } from "sonner";
import { answer, api, at } from "@/api/client";
import type { Operation, Task } from "@/api/records";
import { readTask } from "@/api/writes";
import { queryClient } from "@/live/connection";
import { counted } from "@/text/format";
import { plain } from "@/text/plain";
import { ask } from "@/ui/ask";
import { readLastOperations } from "./queries";

/** Accepting a try cancels its rivals, so it asks while some of those are still being worked on. */
async function mayEndRivals({ id, key, hasRivals }: Task) {
  if (!hasRivals) return true;
  const { items } = await answer(api.GET("/tasks/{id}/tries", at(id)));
  const live = items.filter(({ task }) => task.id !== id && task.checkoutRunId).map(({ task }) => task.key);
  if (live.length === 0) return true;
  const text = `Once it is merged, its other tries are cancelled. That stops ${counted(live.length, "live run")}: ${live.join(", ")}.`;
  return Boolean(await ask(`Accept ${key} now?`, "Accept", text));
}

export async function acceptTask(task: Task, { allowSecrets = false, message = "" } = {}) {
  if (!(await mayEndRivals(task))) return;
  await api.POST("/tasks/{id}/accept", { ...at(task.id, { wait: 0, allowSecrets }), body: { message } });
  const merged = () => task.branch && `Merged ${task.key} into ${task.target}`;
  await tellOutcome(task, "merge", ({ pushes }) => (pushes ? outcomeOfPush(task) : merged()));
}

async function outcomeOfPush({ id, key, pullRequest: before }: Task) {
  const after = await readTask(id).catch(() => undefined);
  if (!after) return null;
  if (!after.pullRequest || (after.status === "done" && after.pullRequest.state !== "merged"))
    return `${key} had nothing to push`;
  if (!after.pullRequest.url) return `Pushed ${key}. Its pull request is left to you.`;
  return after.pullRequest.url === before?.url
    ? `Pushed ${key} to the pull request`
    : `Opened a pull request for ${key}`;
}

export async function revertTask(task: Task, message: string) {
  await api.POST("/tasks/{id}/revert", { ...at(task.id, { wait: 0 }), body: { message } });
  await tellOutcome(task, "revert", () => `Reverted ${task.key}`);
}

/**
 * Shows a toast when a task's merge or revert ends, because by then its card has left the inbox.
 * It watches a query instead of holding a request open, since a webview allows only six requests at once.
 */
async function tellOutcome(
  { id }: Task,
  wanted: "merge" | "revert",
  success: (operation: Operation) => Promise<string | null> | string | null,
) {
  const merge = (await readLastOperations(id)).find(({ kind }) => kind === wanted);
  if (!merge) return;
  const stop = new QueryObserver(queryClient, {
    queryKey: ["operation", "outcome", merge.id],
    queryFn: () => answer(api.GET("/operations/{id}", at(merge.id))),
    meta: { taskId: id },
    gcTime: 0,
  }).subscribe(({ data, error }) => {
    if (!error && (!data || data.status === "running" || data.status === "stopping")) return;
    if (data?.status === "completed") void Promise.resolve(success(data)).then((text) => text && toast(text));
    if (data?.status === "failed") toast.error(plain(data.detail), { duration: 15_000 });
    stop();
  });
}
