import { createParser } from "eventsource-parser";
import type { Event } from "@/api/records";
import { Backoff } from "./backoff";
import { Value } from "./value";

/** Three missed keep-alives. */
const silenceLimitMs = 45_000;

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
  readonly status = new Value<"connecting" | "live" | "away">("connecting");

  #open: OpenStream;
  #cursors = new Map<Subscriber, number | undefined>();
  #connection: AbortController | undefined;
  #pending: ReturnType<typeof setTimeout> | undefined;
  #backoff = new Backoff();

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
      const response = await this.#open([...runIds], known.length ? Math.min(...known) : undefined, connection.signal);
      const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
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
    if (event.type === "resync") {
      for (const subscriber of this.#cursors.keys()) this.#cursors.set(subscriber, undefined);
      this.#reconnect(this.#backoff.next());
      this.status.set("away");
      return;
    }
    for (const [subscriber, cursor] of this.#cursors) {
      if (event.type === "ready") {
        // A subscriber with a cursor keeps it: what it missed is still to come.
        if (cursor !== undefined) continue;
        this.#cursors.set(subscriber, event.id);
        subscriber.onGap();
      } else if (cursor !== undefined && event.id > cursor) {
        this.#cursors.set(subscriber, event.id);
        subscriber.onEvent(event);
      }
    }
    if (event.type === "ready") this.status.set("live");
  }
}
