import { useQuery } from "@tanstack/react-query";
import { api, at } from "@/api/client";
import { wholeList } from "@/api/lists";
import type { Schemas } from "@/api/records";
import { useAgents } from "@/records/agent/queries";
import { useCompany } from "@/records/company/current";
import { formatCount, formatUsd } from "@/text/format";

export type Budget = Schemas["Budget"];
export type Unit = "usd" | "tokens";
type Gaps = Pick<Budget, "estimatedRuns" | "unpricedRuns" | "unreportedRuns">;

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

export const formatAmount = (unit: Unit, amount: number) => (unit === "usd" ? formatUsd(amount) : formatCount(amount));

/** A cost as text. It says "Unknown" or "At least" when some runs have no cost, and "~" when some are estimated. */
export function costInWords(usd: number | null, { estimatedRuns, unpricedRuns, unreportedRuns }: Gaps) {
  const missing = unpricedRuns + unreportedRuns > 0;
  if (usd === null || (missing && usd === 0)) return "Unknown";
  return `${missing ? "At least " : ""}${estimatedRuns > 0 ? "~" : ""}${formatUsd(usd)}`;
}

export const spentOf = (budget: Budget, unit: Unit) =>
  unit === "usd" ? costInWords(budget.usd.spent, budget) : formatCount(budget.tokens.spent);
