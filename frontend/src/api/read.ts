import { Problem } from "./problem";
import { send } from "./send";

// After a sleep, the browser still takes its connections for open. One that has died meanwhile
// swallows a request, and gives neither an answer nor an error for minutes.

/** How long a read waits for its answer to begin, just after a sleep. */
const patienceMs = 3000;

/** By then each dead connection has been tried, and a slow network gets all the time that it needs. */
const justAfterMs = 20_000;

const underWay = new Set<AbortController>();
let wokeAt = Number.NEGATIVE_INFINITY;

const giveUp = (reading: AbortController) => reading.abort(new Problem("The connection was lost.", 0));

/** Fails the reads that were sent before a sleep. Whoever made them tries again. */
export function abandonReads() {
  wokeAt = performance.now();
  underWay.forEach(giveUp);
}

/** Sends a GET that does not hang on a dead connection. It returns once the body is there too, unless that is a stream. */
export async function read(path: string, { headers, signal }: Pick<RequestInit, "headers" | "signal">) {
  signal?.throwIfAborted();
  const reading = new AbortController();
  signal?.addEventListener("abort", () => reading.abort(signal.reason));
  const justWoke = performance.now() - wokeAt < justAfterMs;
  const deadline = justWoke ? setTimeout(giveUp, patienceMs, reading) : undefined;
  underWay.add(reading);
  try {
    const response = await send(path, { headers, signal: reading.signal }).finally(() => clearTimeout(deadline));
    if (!response.headers.get("Content-Type")?.startsWith("text/event-stream")) await response.clone().arrayBuffer();
    return response;
  } catch (error) {
    throw reading.signal.reason ?? error;
  } finally {
    underWay.delete(reading);
  }
}
