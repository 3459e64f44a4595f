import { useQuery } from "@tanstack/react-query";
import { countTasks, type TaskFilter } from "@/api/queries";

/** A count passes over every match, so while tasks keep changing it is repeated no more often than this. */
const recountMs = 1000;

/** How many tasks a filter matches. It is read beside the list, and only if that has more than it has loaded. */
export function useTotal(companyId: string, filter: TaskFilter, loaded: number, hasMore: boolean) {
  const { data } = useQuery({
    queryKey: ["task", "count", companyId, filter],
    queryFn: async ({ client, queryKey }) => {
      const age = Date.now() - (client.getQueryState(queryKey)?.dataUpdatedAt ?? 0);
      if (age < recountMs) await new Promise((resolve) => setTimeout(resolve, recountMs - age));
      return countTasks(companyId, filter);
    },
    enabled: hasMore,
  });
  return hasMore ? data : loaded;
}
