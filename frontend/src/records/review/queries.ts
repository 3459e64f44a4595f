import { useQuery } from "@tanstack/react-query";
import { api, at } from "@/api/client";
import { readFirst, wholeList } from "@/api/lists";
import type { Task } from "@/api/records";

/** Newest first. */
export const useSubmissions = (taskId: string) =>
  useQuery({
    ...wholeList(["submission", "of", taskId], (paging) => api.GET("/tasks/{id}/submissions", at(taskId, paging))),
    meta: { taskId },
  });

/** Newest first. */
export const useReviews = (taskId: string) =>
  useQuery({
    ...wholeList(["review", "of", taskId], (paging) => api.GET("/tasks/{id}/reviews", at(taskId, paging))),
    meta: { taskId },
  });

/** A task's last operations, newest first. */
export const readLastOperations = async (taskId: string) =>
  (await readFirst(20, (paging) => api.GET("/tasks/{id}/operations", at(taskId, paging)))).items;

/** Why the task's last merge failed, for as long as no other has been tried and the task is open. */
export function useMergeFailure({ id, target, status }: Task) {
  const enabled = target !== null && status !== "done" && status !== "cancelled";
  const { data } = useQuery({
    queryKey: ["operation", "last", id],
    queryFn: () => readLastOperations(id),
    meta: { taskId: id },
    enabled,
  });
  const merge = data?.find(({ kind }) => kind === "merge");
  return enabled && merge?.status === "failed" ? merge.detail : undefined;
}
