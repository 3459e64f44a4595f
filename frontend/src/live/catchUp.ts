import type { Query, QueryClient } from "@tanstack/react-query";
import { abandonReads } from "@/api/read";
import { Value } from "@/state/value";
import type { EventStream } from "./stream";

/** Whether the page has woken from a sleep, and may still show what it had before. */
export const catchingUp = new Value(false);

let latest: object | undefined;

/** Drops every connection and all that was read. The reads do not wait for the stream, which resumes where it was. */
export async function catchUp(client: QueryClient, stream: EventStream) {
  const attempt = {};
  latest = attempt;
  catchingUp.set(true);
  abandonReads();
  stream.wake();
  // Another screen would open with them.
  client.removeQueries({ predicate: (query) => query.getObserversCount() === 0 });
  void client.cancelQueries();

  const cache = client.getQueryCache();
  const before = new Map(cache.getAll().map((query) => [query, query.state.dataUpdateCount]));
  void client.invalidateQueries();
  // A read that fails marks its own view as stale.
  const isBehind = ([query, updates]: [Query, number]) =>
    query.isActive() && query.state.dataUpdateCount === updates && query.state.fetchFailureCount === 0;
  await until([cache, stream.status], () => stream.status.get() === "live" && ![...before].some(isBehind));
  if (latest === attempt) catchingUp.set(false);
}

function until(sources: { subscribe(listener: () => void): () => void }[], holds: () => boolean) {
  return new Promise<void>((resolve) => {
    const stops = sources.map((source) =>
      source.subscribe(() => {
        if (!holds()) return;
        for (const stop of stops) stop();
        resolve();
      }),
    );
  });
}
