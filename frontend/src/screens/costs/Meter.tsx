import { type Budget, formatAmount, spentOf, type Unit } from "@/records/budget/amounts";
import { Bar } from "@/ui/Bar";

const looks = {
  none: ["", "", ""],
  ok: ["bg-muted", "text-muted", ""],
  warning: ["bg-warn", "text-warn", "Warning, "],
  spent: ["bg-bad", "text-bad", "Spent, "],
} as const;

export function Meter({ budget, unit }: { budget: Budget; unit: Unit }) {
  const { limit, percent, state } = budget[unit];
  const [bar, colour, word] = looks[state];
  return (
    <div className="flex flex-col gap-1 tabular-nums">
      <p className="flex flex-wrap items-baseline gap-x-2 sm:justify-between">
        <span>
          {spentOf(budget, unit)}
          {unit === "tokens" && <span className="sr-only"> tokens</span>}
          {limit !== null && <span className="text-muted"> of {formatAmount(unit, limit)}</span>}
        </span>
        <span className={`text-sm ${colour || "text-muted"}`}>
          {limit === null ? "No limit" : `${word}${percent}%`}
        </span>
      </p>
      {limit !== null && (
        <Bar label={`${unit === "usd" ? "Dollars" : "Tokens"} spent`} percent={percent ?? 0} colour={bar} />
      )}
    </div>
  );
}
