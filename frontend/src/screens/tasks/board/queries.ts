import { answer, api, at } from "@/api/client";
import { type TaskFilter, tasksQuery } from "@/api/queries";
import type { Task } from "@/api/records";
import { queryClient } from "@/live/connection";
import { taskStatuses } from "@/records/task/taskChoices";

export const columnsOf = (filter: TaskFilter) => filter.status ?? taskStatuses;

export const columnQuery = (companyId: string, filter: TaskFilter, status: Task["status"]) =>
  tasksQuery(companyId, { ...filter, status: [status] });

export const countsQuery = (companyId: string) => ({
  queryKey: ["task", "of", companyId, "counts"],
  queryFn: async () => (await answer(api.GET("/companies/{id}/summary", at(companyId, { days: 1 })))).tasks,
});

/** Begins to read the columns that have never been read. */
export function prefetchColumns(companyId: string, filter: TaskFilter) {
  for (const status of columnsOf(filter)) {
    const query = columnQuery(companyId, filter, status);
    if (!queryClient.getQueryState(query.queryKey)) void queryClient.prefetchInfiniteQuery(query);
  }
}
