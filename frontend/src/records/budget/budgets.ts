import { useQuery } from "@tanstack/react-query";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import { useAgents } from "@/records/agent/queries";
import { useCompany } from "@/records/company/current";

/** A change to a record of these kinds can change what has been spent. */
export const spendKinds = ["budget", "price", "run", "company", "agent", "project"];

/** How often to poll spend while an agent works. The page gets usage events only for the runs that it follows. */
export function useLiveInterval() {
  return useAgents().data?.some(({ currentRunId }) => currentRunId) ? 10_000 : false;
}

export function useBudgets() {
  const { id } = useCompany();
  return useQuery({
    ...wholeList([[...spendKinds, "task"], "budgets", id], (paging) =>
      api.GET("/companies/{id}/budgets", at(id, paging)),
    ),
    refetchInterval: useLiveInterval(),
  });
}
