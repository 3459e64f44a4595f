import { useEffect, useState } from "react";
import { stream } from "@/live/connection";
import { Transcript } from "@/live/transcript";
import { readHistory } from "@/records/transcript/useTranscript";
import { useValue, Value } from "@/state/value";

export type TranscriptView = ReturnType<Transcript["view"]["get"]> & { transcript: Transcript };

/** For a run that has ended. Each subscriber to the real stream costs a new connection. */
const silent = { status: stream.status, subscribe: () => () => {} };

export interface FollowedRun {
  id: string;
  ended: boolean;
}

class Transcripts {
  readonly views = new Value<Record<string, TranscriptView>>({});
  #stops = new Map<string, () => void>();

  /** Follows these runs, and no others. */
  follow(runs: FollowedRun[]) {
    for (const [id, stop] of this.#stops) {
      if (!runs.some((run) => run.id === id)) stop();
    }
    for (const run of runs) {
      if (!this.#stops.has(run.id)) this.#begin(run);
    }
  }

  #begin({ id, ended }: FollowedRun) {
    const transcript = new Transcript(id, ended ? silent : stream, readHistory);
    const stopShowing = transcript.view.subscribe(() =>
      this.views.set({ ...this.views.get(), [id]: { ...transcript.view.get(), transcript } }),
    );
    const stopReading = transcript.follow();
    this.#stops.set(id, () => {
      stopShowing();
      stopReading();
      this.#stops.delete(id);
      const { [id]: _, ...others } = this.views.get();
      this.views.set(others);
    });
  }
}

/** The transcripts of several runs, by run, each from its end. */
export function useTranscripts(runs: FollowedRun[]) {
  const [transcripts] = useState(() => new Transcripts());
  useEffect(() => transcripts.follow(runs), [transcripts, runs]);
  useEffect(() => () => transcripts.follow([]), [transcripts]);
  return useValue(transcripts.views);
}
