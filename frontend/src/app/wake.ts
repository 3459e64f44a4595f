import { catchUp } from "@/live/catchUp";
import { queryClient, stream } from "@/live/connection";
import { touch } from "@/ui/device";

const tickMs = 1000;

/** A timer that is this late was frozen. */
const frozenMs = 10_000;

/** Has the page catch up at once when its device wakes, or its network is back. Returns what ends that. */
export function catchUpOnWaking() {
  let tickedAt = Date.now();
  const wake = () => {
    tickedAt = Date.now();
    void catchUp(queryClient, stream);
  };
  // A computer keeps a hidden page connected. A phone may cut it off within seconds, and does not say so.
  const wakeIfCutOff = () => {
    if (!document.hidden && (touch.get() || stream.isOverdue())) wake();
  };
  // A lid that is closed and opened fires no event.
  const ticks = setInterval(() => {
    const frozen = Date.now() - tickedAt > frozenMs;
    tickedAt = Date.now();
    if (frozen) wakeIfCutOff();
  }, tickMs);

  const listening = new AbortController();
  const { signal } = listening;
  document.addEventListener("visibilitychange", wakeIfCutOff, { signal });
  addEventListener("pageshow", ({ persisted }) => persisted && wake(), { signal });
  addEventListener("online", wake, { signal });
  return () => {
    clearInterval(ticks);
    listening.abort();
  };
}
