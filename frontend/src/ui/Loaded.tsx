import type { ReactNode } from "react";
import { stream } from "@/live/connection";
import { useLate } from "@/state/useLate";
import { useValue } from "@/state/value";
import { Failure, Loading, Stale } from "./States";

interface Props<T> {
  /** What is read, as in "Could not load the tasks". */
  what: string;
  query: { data: T | undefined; error: Error | null; failureReason: Error | null; isRefetching?: boolean };
  children(data: T): ReactNode;
}

/** Gives a query its loading, error and stale states. Data stays on screen while it cannot be read again. */
export function Loaded<T>({ what, query, children }: Props<T>) {
  const away = useValue(stream.status) === "away";
  const late = useLate(query.isRefetching ?? false);
  // An error is final, as for a record that was removed. A failure is being retried.
  const failure = query.error ?? query.failureReason;
  if (query.data === undefined || query.error) {
    return failure ? <Failure title={`Could not load ${what}`} error={failure} /> : <Loading />;
  }
  return (
    <>
      {failure && !away && <Stale>This may be out of date. {failure.message} Trying again…</Stale>}
      {late && !failure && !away && <Stale>This may be out of date. Agentco is slow to answer…</Stale>}
      {children(query.data)}
    </>
  );
}
