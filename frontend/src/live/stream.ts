import { createParser } from "eventsource-parser";
import type { Event } from "@/api/records";
import { Value } from "@/state/value";
import { Backoff } from "./backoff";

/** Three missed keep-alives. */
const silenceLimitMs = 45_000;

/** One missed keep-alive. */
const overdueMs = 20_000;

export interface Subscriber {
  /** Asks for this run's transcript as well as the changes of state. */
  runId?: string;
  /** The id up to which the subscriber has everything. Without it, it starts at the present. */
  cursor?: number;
  /** Gets each event after the cursor once, in order. */
  onEvent(event: Event): void;
  /** What came before this moment will not be delivered, and must be read again. */
  onGap(): void;
}

export type OpenStream = (runIds: string[], after: number | undefined, signal: AbortSignal) => Promise<Response>;

/**
 * Shares one connection between all subscribers, since a webview allows only six
 * to a server. It resumes from the subscriber that is furthest behind, and the
 * others skip what they already have.
 */
export class EventStream {
  readonly status = new Value<"connecting" | "live" | "waking" | "away">("connecting");
  /** Why the database takes no writes, while it does not. */
  readonly outage = new Value<string | undefined>(undefined);

  #open: OpenStream;
  #cursors = new Map<Subscriber, number | undefined>();
  #connection: AbortController | undefined;
  #pending: ReturnType<typeof setTimeout> | undefined;
  #backoff = new Backoff();
  /** By the wall clock, which unlike a timer goes on during a sleep. */
  #heardAt = Date.now();

  constructor(open: OpenStream) {
    this.#open = open;
  }

  subscribe(subscriber: Subscriber) {
    this.#cursors.set(subscriber, subscriber.cursor);
    this.#reconnect(0);
    return () => {
      if (this.#cursors.delete(subscriber)) this.#reconnect(0);
    };
  }

  isOverdue() {
    return Date.now() - this.#heardAt > overdueMs;
  }

  /** Replaces the connection at once, since it may have died without a word. */
  wake() {
    clearTimeout(this.#pending);
    this.#pending = undefined;
    this.#backoff = new Backoff();
    this.#reconnect(0);
    this.status.set("waking");
  }

  /** A connection that is already due keeps its time, so a burst of changes costs one and cuts no back-off short. */
  #reconnect(delayMs: number) {
    this.#connection?.abort();
    this.#pending ??= setTimeout(() => {
      this.#pending = undefined;
      if (this.#cursors.size > 0) void this.#connect();
    }, delayMs);
  }

  async #connect() {
    const connection = new AbortController();
    this.#connection = connection;
    const lost = () => {
      if (connection.signal.aborted) return;
      this.#reconnect(this.#backoff.next());
      this.status.set("away");
    };
    let watchdog = setTimeout(lost, silenceLimitMs);
    const parser = createParser({
      onEvent: ({ data }) => {
        if (!connection.signal.aborted) this.#receive(JSON.parse(data));
      },
    });

    try {
      const runIds = new Set([...this.#cursors.keys()].flatMap(({ runId }) => runId ?? []));
      const known = [...this.#cursors.values()].filter((cursor) => cursor !== undefined);
      const after = known.length ? Math.min(...known) : undefined;
      const response = await this.#open([...runIds], after, connection.signal);
      connection.signal.throwIfAborted();
      // A stream that resumes does not name the present, so those without a cursor join it where it starts.
      if (after !== undefined) this.#startAt(after, (cursor) => cursor === undefined);
      this.status.set("live");
      // Each connection tells of an outage anew, in its first bytes.
      this.outage.set(undefined);
      const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
        this.#heardAt = Date.now();
        clearTimeout(watchdog);
        watchdog = setTimeout(lost, silenceLimitMs);
        parser.feed(chunk.value);
      }
    } catch {
      // Refused, cut or garbled: the cure for each is to connect again from the cursors.
    }
    clearTimeout(watchdog);
    lost();
  }

  #receive(event: Event) {
    if (event.type === "storage") return this.outage.set(event.text || undefined);
    if (event.type === "ready" || event.type === "resync") return this.#startAt(event.id, () => true);
    for (const [subscriber, cursor] of this.#cursors) {
      if (cursor === undefined || event.id <= cursor) continue;
      this.#cursors.set(subscriber, event.id);
      subscriber.onEvent(event);
    }
  }

  #startAt(id: number, applies: (cursor: number | undefined) => boolean) {
    for (const [subscriber, cursor] of [...this.#cursors]) {
      if (!applies(cursor)) continue;
      this.#cursors.set(subscriber, id);
      subscriber.onGap();
    }
  }
}
