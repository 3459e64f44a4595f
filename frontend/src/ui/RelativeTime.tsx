import { stream } from "@/live/connection";
import { useValue, Value } from "@/state/value";
import { formatAgo } from "@/text/format";

// Date's own toLocaleString builds such a format anew for each row.
const whole = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

const tick = new Value(0);
const advance = () => tick.set(tick.get() + 1);
setInterval(advance, 20_000);
// After a sleep, "just now" must not wait for the timer.
stream.status.subscribe(advance);

export function RelativeTime({ at, className }: { at: string; className?: string }) {
  useValue(tick);
  const date = new Date(at);
  return (
    <time dateTime={at} title={whole.format(date)} className={className}>
      {formatAgo(date.getTime(), Date.now())}
    </time>
  );
}
