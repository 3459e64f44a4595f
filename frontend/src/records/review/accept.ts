import { QueryObserver } from "@tanstack/react-query";
import { toast } from "sonner";
import { answer, api, at } from "@/api/client";
import type { Task } from "@/api/records";
import { queryClient } from "@/live/connection";
import { plain } from "@/text/plain";
import { readLastOperations } from "./queries";

/**
 * Accepts a task's work, and says how its merge or check ends wherever the person then is, since the task's
 * card leaves the inbox either way. No request waits for that: a webview allows only six at once.
 */
export async function acceptTask({ id, key, branch, target }: Task, allowSecrets = false) {
  await api.POST("/tasks/{id}/accept", at(id, { wait: 0, allowSecrets }));
  const merge = (await readLastOperations(id)).find(({ kind }) => kind === "merge");
  if (!merge) return;
  const stop = new QueryObserver(queryClient, {
    queryKey: ["operation", "outcome", merge.id],
    queryFn: () => answer(api.GET("/operations/{id}", at(merge.id))),
    meta: { taskId: id },
    gcTime: 0,
  }).subscribe(({ data, error }) => {
    if (!error && (!data || data.status === "running" || data.status === "stopping")) return;
    if (data?.status === "completed" && branch) toast(`Merged ${key} into ${target}`);
    if (data?.status === "failed") toast.error(plain(data.detail), { duration: 15_000 });
    stop();
  });
}
