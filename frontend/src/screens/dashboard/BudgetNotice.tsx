import { Link } from "wouter";
import { type Budget, formatAmount, spentOf } from "@/records/budget/amounts";
import { useBudgets } from "@/records/budget/budgets";
import { counted } from "@/text/format";
import { Notice } from "@/ui/Notice";

const shown = 3;

const nameOf = ({ scope, name }: Budget) => `${scope === "task" ? "budget" : "monthly budget"} of ${name}`;

function sentences(budgets: Budget[], state: "spent" | "warning") {
  return budgets.flatMap((budget) =>
    (["usd", "tokens"] as const).flatMap((unit) => {
      const gauge = budget[unit];
      if (gauge.state !== state || gauge.limit === null) return [];
      const figures = `${spentOf(budget, unit).replace(/^[A-Z]/, (first) => first.toLowerCase())} of ${formatAmount(unit, gauge.limit)}${unit === "usd" ? "" : " tokens"}`;
      return state === "spent"
        ? `The ${nameOf(budget)} is spent (${figures}), so nothing runs under it.`
        : `The ${nameOf(budget)} is ${gauge.percent}% used (${figures}).`;
    }),
  );
}

/** Says which budgets are spent or nearly so, and which miss some of what is spent. */
export function BudgetNotice() {
  const budgets = useBudgets().data ?? [];
  const spent = sentences(budgets, "spent");
  const lines = [
    ...spent,
    ...sentences(budgets, "warning"),
    ...budgets
      .filter(({ usd, unpricedRuns }) => usd.limit !== null && unpricedRuns > 0)
      .slice(0, 1)
      .map(
        (budget) =>
          `The ${nameOf(budget)} does not count the dollars of ${counted(budget.unpricedRuns, "run")} with no price.`,
      ),
  ];
  if (lines.length === 0) return null;
  return (
    <Notice tone={spent.length > 0 ? "bad" : "warn"}>
      {lines.slice(0, shown).join("\n")}
      {lines.length > shown && ` And ${lines.length - shown} more.`}{" "}
      <Link href="/costs" className="whitespace-nowrap text-accent underline underline-offset-2">
        See the budgets
      </Link>
    </Notice>
  );
}
