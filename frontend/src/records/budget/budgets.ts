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

/** The kinds of record whose changes change what has been spent. */
export const spendKinds = ["budget", "price", "run", "company", "agent", "project"];

/** No event reaches the page for the usage of a live run that it does not follow. */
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

/** Never gives an unknown cost as zero, nor a part as the whole. */
export function costInWords(usd: number | null, { estimatedRuns, unpricedRuns, unreportedRuns }: Gaps) {
  const missing = unpricedRuns + unreportedRuns > 0;
  if (usd === null || (missing && usd === 0)) return "Unknown";
  return `${missing ? "At least " : ""}${estimatedRuns > 0 ? "~" : ""}${formatUsd(usd)}`;
}

export const spentOf = (budget: Budget, unit: Unit) =>
  unit === "usd" ? costInWords(budget.usd.spent, budget) : formatCount(budget.tokens.spent);
