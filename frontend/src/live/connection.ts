import { read } from "@/api/read";
import { useLate } from "@/state/useLate";
import { useValue } from "@/state/value";
import { catchingUp } from "./catchUp";
import { createQueryClient } from "./refresh";
import { EventStream } from "./stream";

/** The page's one stream. */
export const stream = new EventStream((runIds, after, signal) =>
  read(`/api/v1/events${runIds.length ? `?runs=${runIds.join(",")}` : ""}`, {
    headers: after === undefined ? {} : { "Last-Event-ID": String(after) },
    signal,
  }),
);

/** Whether what these queries show may be out of date. Actions that depend on them are disabled meanwhile. */
export function useStale(...queries: { failureCount: number; isRefetching?: boolean }[]) {
  const away = useValue(stream.status) === "away";
  const behind = useValue(catchingUp);
  const late = useLate(queries.some((query) => query.isRefetching));
  return away || behind || late || queries.some((query) => query.failureCount > 0);
}

/** The page's one cache of reads. */
export const queryClient = createQueryClient();
