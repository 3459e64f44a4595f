import { Fact } from "@/ui/Details";
import { costInWords, formatAmount } from "./amounts";
import { useBudgets } from "./budgets";

/** A row of Details: what an agent has spent this month, or what a task with a budget has spent in total. */
export function Spent({ ownerId }: { ownerId: string }) {
  const budget = useBudgets().data?.find((one) => one.ownerId === ownerId);
  if (!budget) return null;
  const { usd, tokens } = budget;
  const nearest = (tokens.percent ?? -1) > (usd.percent ?? -1) ? tokens : usd;
  const colour = { none: "", ok: "text-muted", warning: "text-warn", spent: "text-bad" }[nearest.state];
  return (
    <Fact label="Spent">
      <span>
        {nearest === usd ? costInWords(usd.spent, budget) : `${formatAmount("tokens", tokens.spent)} tokens`}{" "}
        {nearest.limit !== null && <span className={colour}>({nearest.percent}%)</span>}
      </span>
    </Fact>
  );
}
