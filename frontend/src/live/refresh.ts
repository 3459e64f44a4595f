import { type Query, type QueryCache, QueryClient } from "@tanstack/react-query";
import { isTransient } from "@/api/problem";
import type { Event } from "@/api/records";
import { retryDelay } from "./backoff";
import type { EventStream } from "./stream";

/** Events this close together cost one read. */
const batchMs = 25;

/** The kinds of record that a rewind takes back. */
const historyKinds = ["run", "submission", "review", "diff"];

/** The kinds of record that show something derived from another kind, such as an agent's status from its run. */
const derivedFrom: Record<string, string[]> = {
  run: ["task", "agent", "workspace", "operation", "submission", "diff", "rewind"],
  comment: ["task"],
  // An operation that ends frees its folder, and leaves its review incomplete.
  operation: ["task", "review", "workspace", "diff"],
  submission: ["task"],
  review: ["task"],
  pull_request: ["task"],
  worktree: ["task", "workspace", "diff"],
  lease: ["task", "workspace"],
  rewind: ["task", "session", ...historyKinds],
  // Progress counts tasks.
  task: ["project", "goal"],
  // An import has one event for all its tasks.
  tasks: ["task", "comment", "project", "goal"],
  // A waiting task says what it waits for, and a direct conversation is named after its agents.
  agent: ["task", "channel"],
  workspace: ["task"],
  company: ["task"],
  connector: ["task"],
  project: ["task", "goal"],
  settings: ["task"],
  approval: ["task"],
  budget: ["task"],
  // A channel counts what is unread.
  message: ["channel"],
};

/** The kinds of record by which a company comes to use a feature, which the sidebar then lists. */
const featureKinds = ["message", "project", "goal", "routine", "document", "skill", "company", "agent"];

function kindsChangedBy({ type }: Event) {
  if (type === "usage") return ["run"];
  const [kind, change] = type.split(".");
  if (!kind || !change) return [];
  // A removal also removes, or unlinks, whatever pointed to the record.
  if (change === "removed") return "all";
  return ["event", kind, ...(derivedFrom[kind] ?? []), ...(featureKinds.includes(kind) ? ["features"] : [])];
}

const reads = ({ queryKey }: Query, kinds: string[]) => [queryKey[0]].flat().some((kind) => kinds.includes(`${kind}`));

/**
 * A query's key starts with the kind of record that it reads, which is the first word of
 * its events' types, or with a list of kinds. The kind "event" follows every change of state.
 * A query whose meta has a taskId ignores the events of other tasks.
 */
function queriesChangedBy(event: Event, cache: QueryCache) {
  const kinds = kindsChangedBy(event);
  const concerns = ({ meta }: Query) => !meta?.taskId || !event.taskId || meta.taskId === event.taskId;
  return cache.getAll().filter((query) => concerns(query) && (kinds === "all" || reads(query, kinds)));
}

/** What a rewind took back must not show while it is read again, nor arrive with an answer that was on its way. */
function forgetRewound(taskId: string, queries: Query[]) {
  for (const query of queries) {
    const held = reads(query, historyKinds) && JSON.stringify([query.queryKey, query.state.data]).includes(taskId);
    if (held) query.reset();
    else void query.cancel({ revert: true });
  }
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
  let away = stream.status.get() === "away";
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
      onEvent: (event) => {
        const changed = queriesChangedBy(event, cache);
        if (event.type === "rewind.created" && event.taskId) forgetRewound(event.taskId, changed);
        outdate(changed);
      },
      onGap: () => outdate(cache.getAll()),
    }),
    // The app may be back with other data under the same ids. Reads that are sitting out a back-off need not.
    stream.status.subscribe(() => {
      const back = away && stream.status.get() === "live";
      away = stream.status.get() === "away";
      if (!back) return;
      const failing = cache.getAll().filter((query) => query.state.fetchFailureCount > 0);
      for (const query of failing) void query.cancel({ revert: true });
      outdate(cache.getAll());
    }),
    () => clearTimeout(timer),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
