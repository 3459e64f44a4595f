import { isTransient } from "@/api/problem";
import type { Event } from "@/api/records";
import { Value } from "@/state/value";
import { Backoff } from "./backoff";
import { Excerpt, type HistoryPage, type Lines } from "./excerpt";
import type { EventStream } from "./stream";

interface Range {
  before?: number;
  after?: string;
  limit?: number;
}

/** Reads the last events before an id, the first after one, or else the last of all, oldest first. */
export type ReadHistory = (
  request: Range & { runId: string; q?: string },
  signal: AbortSignal,
) => Promise<HistoryPage & { cursor?: number | null }>;

interface TranscriptView {
  /** Undefined until history has been read once. */
  lines?: Lines;
  /** The lines may be out of date, because history is being read again. */
  stale: boolean;
  /** Why the latest read failed. */
  error?: Error;
}

/** One reading of history, which lasts until the app no longer vouches for it. */
interface Reading {
  excerpt: Excerpt;
  lifetime: AbortController;
  loading: Set<"earlier" | "later">;
  /** Leaves the stream. */
  detach?(): void;
}

/** A flood of events is drawn this often. An event after a quiet spell is drawn at once. */
const drawEveryMs = 50;

/** A part of a run's history that grows on demand. At the run's end, the stream continues it from history's cursor. */
export class Transcript {
  readonly view = new Value<TranscriptView>({ stale: false });

  #backoff = new Backoff();
  #reading: Reading | undefined;
  #readerAtEnd = true;
  #drawing: ReturnType<typeof setTimeout> | undefined;
  #drawnAt = Number.NEGATIVE_INFINITY;

  /** With a search, it holds only the events whose text contains that. It starts around an event, or at the end. */
  constructor(
    private readonly runId: string,
    private readonly stream: Pick<EventStream, "status" | "subscribe">,
    private readonly readHistory: ReadHistory,
    private readonly search = "",
    private readonly around?: number,
  ) {}

  /** Keeps the view current until the returned function is called. */
  follow() {
    const following = new AbortController();
    void this.#keepCurrent(following.signal);
    return () => following.abort();
  }

  /** New events push out the oldest only while the reader is at the end. */
  setReaderAtEnd = (atEnd: boolean) => {
    this.#readerAtEnd = atEnd;
  };

  loadEarlier = async () => {
    const reading = this.#reading;
    if (!reading?.excerpt.hasEarlier || reading.loading.has("earlier")) return;
    const { excerpt, lifetime, loading } = reading;
    const { first } = excerpt;
    loading.add("earlier");
    const page = await this.#read({ before: first?.id }, lifetime.signal);
    if (!page) return;
    loading.delete("earlier");
    // The page fits only if that end was not cut meanwhile.
    if (excerpt.first === first) excerpt.prepend(page);
    if (excerpt.overfull && !this.#readerAtEnd) this.#cutEnd(reading);
    this.view.set({ lines: excerpt.lines(), stale: false });
  };

  loadLater = async () => {
    const reading = this.#reading;
    if (!reading?.excerpt.hasLater || reading.loading.has("later")) return;
    const { excerpt, lifetime, loading } = reading;
    const { last } = excerpt;
    loading.add("later");
    const page = await this.#read({ after: String(last?.id ?? 0) }, lifetime.signal);
    if (!page) return;
    loading.delete("later");
    if (excerpt.last === last) excerpt.append(page);
    if (excerpt.overfull) excerpt.cutStart();
    if (!excerpt.hasLater) this.#attach(reading, page.cursor);
    this.view.set({ lines: excerpt.lines(), stale: false });
  };

  async #keepCurrent(following: AbortSignal) {
    while (!following.aborted) {
      const page = await this.#read({ before: this.around && this.around + 1 }, following);
      if (!page) return;
      await this.#showUntilGap(page, following);
      if (following.aborted) return;
      this.view.set({ ...this.view.get(), stale: true });
      await this.#pause();
    }
  }

  /** Tries until it has a page. It gives none if it is aborted, or if trying again cannot help. */
  async #read(range: Range, signal: AbortSignal) {
    while (!signal.aborted) {
      try {
        const page = await this.readHistory({ ...range, runId: this.runId, q: this.search || undefined }, signal);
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

  async #showUntilGap(page: HistoryPage & { cursor: number }, following: AbortSignal) {
    const lifetime = new AbortController();
    const { signal } = lifetime;
    const reading: Reading = { excerpt: new Excerpt(page), lifetime, loading: new Set() };
    this.#reading = reading;
    const ended = new Promise((resolve) => signal.addEventListener("abort", resolve));
    following.addEventListener("abort", () => lifetime.abort(), { signal });
    const { status } = this.stream;
    let before = status.get();
    const stopWatching = status.subscribe(() => {
      if (before === "away" || before === "waking") void this.#confirm(reading);
      before = status.get();
    });

    if (reading.excerpt.hasLater) await this.loadLater();
    else {
      this.#attach(reading, page.cursor);
      this.view.set({ lines: reading.excerpt.lines(), stale: false });
    }
    await ended;
    stopWatching();
    reading.detach?.();
  }

  /** An app that comes back on an older copy of its data gives out the same ids again, which the stream cannot tell. */
  async #confirm({ excerpt: { last }, lifetime }: Reading) {
    if (!last) return;
    const page = await this.#read({ before: last.id + 1, limit: 1 }, lifetime.signal);
    if (!page) return;
    const [stored] = page.items;
    if (stored?.id !== last.id || stored.at !== last.at) lifetime.abort();
    else this.view.set({ lines: this.view.get().lines, stale: false });
  }

  #attach(reading: Reading, cursor: number) {
    const { excerpt, lifetime } = reading;
    const wanted = this.search.toLowerCase();
    const onEvent = (event: Event) => {
      if (event.runId !== this.runId || !event.text.toLowerCase().includes(wanted)) return;
      excerpt.append({ items: [event] });
      if (excerpt.overfull && this.#readerAtEnd) excerpt.cutStart();
      if (excerpt.overfull) this.#cutEnd(reading);
      this.#drawing ??= setTimeout(this.#draw, Math.max(0, this.#drawnAt + drawEveryMs - performance.now()));
    };
    reading.detach = this.stream.subscribe({ runId: this.runId, cursor, onEvent, onGap: () => lifetime.abort() });
  }

  #cutEnd(reading: Reading) {
    reading.excerpt.cutEnd();
    reading.detach?.();
  }

  #draw = () => {
    this.#drawing = undefined;
    this.#drawnAt = performance.now();
    this.view.set({ ...this.view.get(), lines: this.#reading?.excerpt.lines() });
  };
}
