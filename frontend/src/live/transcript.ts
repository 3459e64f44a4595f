import { isTransient } from "@/api/problem";
import type { Event } from "@/api/records";
import { Backoff } from "./backoff";
import { type Step, Steps } from "./steps";
import type { EventStream } from "./stream";
import { Value } from "./value";

export interface HistoryPage {
  items: Event[];
  next?: string | null;
  cursor?: number | null;
}

export type ReadHistory = (runId: string, after: string | undefined, signal: AbortSignal) => Promise<HistoryPage>;

export interface TranscriptView {
  /** Undefined until history has been read once. */
  steps?: readonly Step[];
  /** The steps may be out of date, because history is being read again. */
  stale: boolean;
  /** Why the latest read failed. */
  error?: Error;
}

/** A run's history, continued by the stream from the cursor at which it was read. */
export class Transcript {
  readonly view = new Value<TranscriptView>({ stale: false });

  #backoff = new Backoff();

  constructor(
    private readonly runId: string,
    private readonly stream: EventStream,
    private readonly readHistory: ReadHistory,
  ) {}

  /** Keeps the view current until the returned function is called. */
  follow() {
    const following = new AbortController();
    void this.#keepCurrent(following.signal);
    return () => following.abort();
  }

  async #keepCurrent(signal: AbortSignal) {
    while (!signal.aborted) {
      try {
        const { steps, cursor } = await this.#read(signal);
        signal.throwIfAborted();
        this.view.set({ steps: steps.list(), stale: false });
        await this.#appendUntilGap(steps, cursor, signal);
        if (signal.aborted) return;
        this.view.set({ ...this.view.get(), stale: true });
      } catch (error) {
        if (signal.aborted) return;
        this.view.set({ ...this.view.get(), stale: true, error: error as Error });
        if (!isTransient(error)) return;
      }
      await new Promise((resolve) => setTimeout(resolve, this.#backoff.next()));
    }
  }

  async #read(signal: AbortSignal) {
    const steps = new Steps();
    for (let after: string | undefined; ; ) {
      const page = await this.readHistory(this.runId, after, signal);
      if (typeof page.cursor !== "number") throw new Error("The run's history came without its cursor.");
      for (const event of page.items) steps.add(event);
      if (!page.next) return { steps, cursor: page.cursor };
      after = page.next;
    }
  }

  #appendUntilGap(steps: Steps, cursor: number, signal: AbortSignal) {
    return new Promise<void>((resolve) => {
      let queued = false;
      const publish = () => {
        queued = false;
        this.view.set({ ...this.view.get(), steps: steps.list() });
      };
      const finish = () => {
        signal.removeEventListener("abort", finish);
        unsubscribe();
        resolve();
      };
      const unsubscribe = this.stream.subscribe({
        runId: this.runId,
        cursor,
        onGap: finish,
        onEvent: (event) => {
          if (event.runId !== this.runId || !steps.add(event) || queued) return;
          // A chunk of many events then costs one copy of the list.
          queued = true;
          queueMicrotask(publish);
        },
      });
      signal.addEventListener("abort", finish);
    });
  }
}
