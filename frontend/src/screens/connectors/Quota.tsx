import type { Connector } from "@/api/records";
import { formatInstant } from "@/text/format";
import { plain } from "@/text/plain";
import { Bar } from "@/ui/Bar";

/** How much of a subscription was used at the connector's last run, and the share that its agents may have. */
export function Quota({ connector: { quota, weeklyLimitPercent } }: { connector: Connector }) {
  return (
    <div className="flex w-full max-w-md flex-col gap-2">
      {quota.map(({ name, usedPercent, resetAt }) => (
        <div key={name} className="flex flex-col gap-1">
          <p className="flex flex-wrap items-baseline justify-between gap-x-3">
            <span>
              {plain(name)}: {Math.round(usedPercent)}% used
            </span>
            <span className="text-muted text-sm">
              Resets <time dateTime={resetAt}>{formatInstant(resetAt)}</time>
            </span>
          </p>
          <Bar label={`Quota used: ${plain(name)}`} percent={usedPercent} colour="bg-muted" />
        </div>
      ))}
      {weeklyLimitPercent !== null && (
        <p className="text-muted text-sm">
          Nothing starts past {weeklyLimitPercent}% of the week.
          {quota.length === 0 && " Its CLI has reported no quota yet."}
        </p>
      )}
    </div>
  );
}
