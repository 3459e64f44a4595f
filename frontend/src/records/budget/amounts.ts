import type { Schemas } from "@/api/records";
import { formatCount, formatUsd } from "@/text/format";

export type Budget = Schemas["Budget"];
export type Unit = "usd" | "tokens";
type Gaps = Pick<Budget, "estimatedRuns" | "unpricedRuns" | "unreportedRuns">;

export const formatAmount = (unit: Unit, amount: number) => (unit === "usd" ? formatUsd(amount) : formatCount(amount));

/** A cost as text. It says "Unknown" or "At least" when some runs have no cost, and "~" when some are estimated. */
export function costInWords(usd: number | null, { estimatedRuns, unpricedRuns, unreportedRuns }: Gaps) {
  const missing = unpricedRuns + unreportedRuns > 0;
  if (usd === null || (missing && usd === 0)) return "Unknown";
  return `${missing ? "At least " : ""}${estimatedRuns > 0 ? "~" : ""}${formatUsd(usd)}`;
}

export const spentOf = (budget: Budget, unit: Unit) =>
  unit === "usd" ? costInWords(budget.usd.spent, budget) : formatCount(budget.tokens.spent);
