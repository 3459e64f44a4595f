import { type Query, QueryClient } from "@tanstack/react-query";
import { isTransient } from "@/api/problem";
import type { Event } from "@/api/records";
import { retryDelay } from "./backoff";
import type { EventStream } from "./stream";

/** Events this close together cost one read. */
const batchMs = 25;

/** The kinds of record that show something derived from another kind, such as an agent's status from its run. */
const derivedFrom: Record<string, string[]> = {
  run: ["task", "agent", "workspace"],
  comment: ["task"],
  // A waiting task says what it waits for.
  agent: ["task"],
  workspace: ["task"],
};

/** A query's key starts with the kind of record that it reads, which is the first word of its events' types. */
function kindsChangedBy({ type }: Event) {
  const [kind, change] = type.split(".");
  return kind && change ? [kind, ...(derivedFrom[kind] ?? [])] : [];
}

export function createQueryClient() {
  return new QueryClient({
    defaultOptions: {
      // Loopback works without a network, and only the stream says when an answer is out of date.
      queries: {
        networkMode: "always",
        staleTime: Number.POSITIVE_INFINITY,
        retry: (_, error) => isTransient(error),
        retryDelay,
      },
      mutations: { networkMode: "always" },
    },
  });
}

/** Reads each query again when the stream says that its records changed, until the returned function is called. */
export function keepQueriesFresh(client: QueryClient, stream: EventStream) {
  const cache = client.getQueryCache();
  const outdated = new Set<Query>();
  let timer: ReturnType<typeof setTimeout> | undefined;

  // A read under way may predate the change. Cancelling it would starve the
  // view in a flood of events, so it finishes and is then repeated once.
  const flush = () => {
    timer = undefined;
    for (const query of outdated) {
      if (query.state.fetchStatus !== "idle") continue;
      outdated.delete(query);
      void client.invalidateQueries({ queryKey: query.queryKey, exact: true });
    }
  };
  const schedule = () => {
    if (outdated.size > 0) timer ??= setTimeout(flush, batchMs);
  };
  const outdate = (queries: Query[]) => {
    for (const query of queries) outdated.add(query);
    schedule();
  };

  const stops = [
    cache.subscribe(schedule),
    stream.subscribe({
      onEvent: (event) => outdate(kindsChangedBy(event).flatMap((kind) => cache.findAll({ queryKey: [kind] }))),
      onGap: () => outdate(cache.getAll()),
    }),
    // Reads that are sitting out a back-off need not, once the app is back.
    stream.status.subscribe(() => {
      if (stream.status.get() !== "live") return;
      const failing = cache.getAll().filter((query) => query.state.fetchFailureCount > 0);
      for (const query of failing) void query.cancel({ revert: true });
      outdate(failing);
    }),
    () => clearTimeout(timer),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
