import { QueryObserver } from "@tanstack/react-query";
import { toast } from "sonner";
import { answer, api, at } from "@/api/client";
import type { Task } from "@/api/records";
import { queryClient } from "@/live/connection";
import { plain } from "@/text/plain";
import { readLastOperations } from "./queries";

export async function acceptTask(task: Task, { allowSecrets = false, message = "" } = {}) {
  await api.POST("/tasks/{id}/accept", { ...at(task.id, { wait: 0, allowSecrets }), body: { message } });
  await tellOutcome(task, "merge", task.branch && `Merged ${task.key} into ${task.target}`);
}

export async function revertTask(task: Task, message: string) {
  await api.POST("/tasks/{id}/revert", { ...at(task.id, { wait: 0 }), body: { message } });
  await tellOutcome(task, "revert", `Reverted ${task.key}`);
}

/**
 * Shows a toast when a task's merge or revert ends, because by then its card has left the inbox.
 * It watches a query instead of holding a request open, since a webview allows only six requests at once.
 */
async function tellOutcome({ id }: Task, wanted: "merge" | "revert", success: string | null) {
  const merge = (await readLastOperations(id)).find(({ kind }) => kind === wanted);
  if (!merge) return;
  const stop = new QueryObserver(queryClient, {
    queryKey: ["operation", "outcome", merge.id],
    queryFn: () => answer(api.GET("/operations/{id}", at(merge.id))),
    meta: { taskId: id },
    gcTime: 0,
  }).subscribe(({ data, error }) => {
    if (!error && (!data || data.status === "running" || data.status === "stopping")) return;
    if (data?.status === "completed" && success) toast(success);
    if (data?.status === "failed") toast.error(plain(data.detail), { duration: 15_000 });
    stop();
  });
}
