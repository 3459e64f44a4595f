import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { answer, api, at } from "@/api/client";
import type { Event } from "@/api/records";
import { stream } from "@/live/connection";

const stepTypes = new Set(["text", "thinking", "tool_call", "error", "notice", "stderr"]);

const isStep = ({ type, text, tool }: Event) => stepTypes.has(type) && Boolean(tool || text.trim());

async function readTail(runId: string) {
  const tail = await answer(api.GET("/runs/{id}/history", at(runId, { tail: true, limit: 30 })));
  if (typeof tail.cursor !== "number") throw new Error("The run's history came without its cursor.");
  return tail;
}

/** Follows the last thing that a run did. It keeps one event, so a window that is open all night does not grow. */
export function useLatestStep(runId: string) {
  // No event has the kind "step": the tail is read again only after a gap in the stream.
  const query = useQuery({ queryKey: ["step", runId], queryFn: () => readTail(runId), gcTime: 0 });
  const cursor = query.data?.cursor;
  const [streamed, setStreamed] = useState<{ after: number; event: Event }>();
  useEffect(() => {
    if (cursor === undefined) return;
    return stream.subscribe({
      runId,
      cursor,
      onEvent: (event) => event.runId === runId && isStep(event) && setStreamed({ after: cursor, event }),
      onGap: () => {},
    });
  }, [runId, cursor]);
  return {
    step: streamed && streamed.after === cursor ? streamed.event : query.data?.items.findLast(isStep),
    silent: query.data?.previous === null,
    failure: query.error ?? query.failureReason,
  };
}
