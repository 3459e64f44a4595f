import { useEffect, useMemo } from "react";
import { answer, api, at } from "@/api/client";
import { stream } from "@/live/connection";
import { type ReadHistory, Transcript } from "@/live/transcript";
import { useValue } from "@/live/value";

const readHistory: ReadHistory = ({ runId, before, q }, signal) =>
  answer(api.GET("/runs/{id}/history", { ...at(runId, { before, q, tail: before ? undefined : true }), signal }));

/** Follows a run's events, or those that match a search, while the component is mounted. */
export function useTranscript(runId: string, search = "") {
  const transcript = useMemo(() => new Transcript(runId, stream, readHistory, search), [runId, search]);
  useEffect(() => transcript.follow(), [transcript]);
  return { ...useValue(transcript.view), loadEarlier: transcript.loadEarlier };
}
