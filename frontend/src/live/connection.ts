import { send } from "@/api/send";
import { createQueryClient } from "./refresh";
import { EventStream } from "./stream";
import { useValue } from "./value";

/** The page's one stream. */
export const stream = new EventStream((runIds, after, signal) =>
  send(`/api/v1/events${runIds.length ? `?runs=${runIds.join(",")}` : ""}`, {
    headers: after === undefined ? {} : { "Last-Event-ID": String(after) },
    signal,
  }),
);

/** Whether what these queries show may be out of date. Actions that depend on them are disabled meanwhile. */
export function useStale(...queries: { failureCount: number }[]) {
  const away = useValue(stream.status) === "away";
  return away || queries.some((query) => query.failureCount > 0);
}

/** The page's one cache of reads. */
export const queryClient = createQueryClient();
