import { isTransient } from "@/api/problem";
import type { Event } from "@/api/records";
import { Backoff } from "./backoff";
import { type Step, Steps } from "./steps";
import type { EventStream } from "./stream";
import { Value } from "./value";

export interface HistoryPage {
  items: Event[];
  previous?: number | null;
  cursor?: number | null;
}

/** Reads the last events before an id, or the last of all, oldest first. */
export type ReadHistory = (
  request: { runId: string; before?: number; q?: string },
  signal: AbortSignal,
) => Promise<HistoryPage>;

/** The end of a run's history, as far back as it has been read. */
export interface Lines {
  events: readonly Event[];
  steps: readonly Step[];
  hasEarlier: boolean;
}

export interface TranscriptView {
  /** Undefined until history has been read once. */
  lines?: Lines;
  /** The lines may be out of date, because history is being read again. */
  stale: boolean;
  /** Why the latest read failed. */
  error?: Error;
}

/** One reading of history, which lasts until the stream reports a gap. */
interface Reading {
  events: Event[];
  steps: Steps;
  previous?: number | null;
  loadingEarlier: boolean;
  signal: AbortSignal;
}

/** The tail of a run's history, continued by the stream from the cursor at which it was read, and backwards on demand. */
export class Transcript {
  readonly view = new Value<TranscriptView>({ stale: false });

  #backoff = new Backoff();
  #reading: Reading | undefined;

  /** With a search, it holds only the events whose text contains that. */
  constructor(
    private readonly runId: string,
    private readonly stream: EventStream,
    private readonly readHistory: ReadHistory,
    readonly search = "",
  ) {}

  /** Keeps the view current until the returned function is called. */
  follow() {
    const following = new AbortController();
    void this.#keepCurrent(following.signal);
    return () => following.abort();
  }

  loadEarlier = async () => {
    const reading = this.#reading;
    if (!reading?.previous || reading.loadingEarlier) return;
    reading.loadingEarlier = true;
    const page = await this.#read(reading.previous, reading.signal);
    if (!page) return;
    reading.events = [...page.items, ...reading.events];
    // Folded anew, since a result that was shown alone may now have its call.
    reading.steps = new Steps(reading.events);
    reading.previous = page.previous;
    reading.loadingEarlier = false;
    this.view.set({ lines: linesOf(reading), stale: false });
  };

  async #keepCurrent(following: AbortSignal) {
    while (!following.aborted) {
      const page = await this.#read(undefined, following);
      if (!page) return;
      await this.#appendUntilGap(page, following);
      if (following.aborted) return;
      this.view.set({ ...this.view.get(), stale: true });
      await this.#pause();
    }
  }

  /** Tries until it has a page. It gives none if it is aborted, or if trying again cannot help. */
  async #read(before: number | undefined, signal: AbortSignal) {
    while (!signal.aborted) {
      try {
        const page = await this.readHistory({ runId: this.runId, before, q: this.search || undefined }, signal);
        if (typeof page.cursor !== "number") throw new Error("The run's history came without its cursor.");
        return signal.aborted ? undefined : { ...page, cursor: page.cursor };
      } catch (error) {
        if (signal.aborted) return;
        this.view.set({ ...this.view.get(), stale: true, error: error as Error });
        if (!isTransient(error)) return;
        await this.#pause();
      }
    }
  }

  #pause() {
    return new Promise((resolve) => setTimeout(resolve, this.#backoff.next()));
  }

  #appendUntilGap({ items, previous, cursor }: HistoryPage & { cursor: number }, following: AbortSignal) {
    const current = new AbortController();
    const { signal } = current;
    const reading = { events: items, steps: new Steps(items), previous, loadingEarlier: false, signal };
    this.#reading = reading;
    this.view.set({ lines: linesOf(reading), stale: false });

    const wanted = this.search.toLowerCase();
    let queued = false;
    const publish = () => {
      queued = false;
      if (!signal.aborted) this.view.set({ ...this.view.get(), lines: linesOf(reading) });
    };
    const unsubscribe = this.stream.subscribe({
      runId: this.runId,
      cursor,
      onGap: () => current.abort(),
      onEvent: (event) => {
        if (event.runId !== this.runId || !event.text.toLowerCase().includes(wanted)) return;
        reading.events.push(event);
        reading.steps.add(event);
        // A chunk of many events then costs one copy of the lists.
        if (!queued) queueMicrotask(publish);
        queued = true;
      },
    });
    following.addEventListener("abort", () => current.abort(), { signal });
    signal.addEventListener("abort", unsubscribe);
    return new Promise((resolve) => signal.addEventListener("abort", resolve));
  }
}

function linesOf({ events, steps, previous }: Reading): Lines {
  return { events: events.slice(), steps: steps.list(), hasEarlier: Boolean(previous) };
}
