import { type Budget, formatAmount, spentOf, type Unit } from "@/records/budget/amounts";

const looks = {
  none: ["", "", ""],
  ok: ["bg-muted", "text-muted", ""],
  warning: ["bg-warn", "text-warn", "Warning, "],
  spent: ["bg-bad", "text-bad", "Spent, "],
};

export function Meter({ budget, unit }: { budget: Budget; unit: Unit }) {
  const { limit, percent, state } = budget[unit];
  const [bar, colour, word] = looks[state];
  const filled = Math.min(percent ?? 0, 100);
  return (
    <div className="flex flex-col gap-1 tabular-nums">
      <p className="flex flex-wrap items-baseline justify-between gap-x-2">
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
        <span
          role="progressbar"
          aria-label={`${unit === "usd" ? "Dollars" : "Tokens"} spent`}
          aria-valuenow={filled}
          className="h-1.5 overflow-hidden rounded-full bg-line"
        >
          <span className={`block h-full ${bar}`} style={{ width: `${filled}%` }} />
        </span>
      )}
    </div>
  );
}
