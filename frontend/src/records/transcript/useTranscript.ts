import { useEffect, useMemo } from "react";
import { answer, api, at } from "@/api/client";
import { isTransient } from "@/api/problem";
import { stream } from "@/live/connection";
import { type ReadHistory, Transcript } from "@/live/transcript";
import { useValue } from "@/state/value";

export const readHistory: ReadHistory = ({ runId, ...query }, signal) => {
  // The first page is small, so that it shows soon.
  const first = query.before || query.after ? {} : { tail: true, limit: 150 };
  return answer(api.GET("/runs/{id}/history", { ...at(runId, { ...first, ...query }), signal }));
};

/** Follows a run's events, or those that match a search, while the component is mounted. Pass its query to Loaded. */
export function useTranscript(runId: string, search = "", around?: number) {
  const transcript = useMemo(() => new Transcript(runId, stream, readHistory, search, around), [runId, search, around]);
  useEffect(() => transcript.follow(), [transcript]);
  const { lines, stale, error = null } = useValue(transcript.view);
  const query = { data: lines, error: isTransient(error) ? null : error, failureReason: error, isRefetching: stale };
  return { transcript, query };
}
