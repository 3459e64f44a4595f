import type { Event } from "@/api/records";
import type { OpenStream } from "./stream";
import type { ReadHistory } from "./transcript";

interface Connection {
  runIds: string[];
  body: ReadableStreamDefaultController<Uint8Array>;
}

/** The server's side of the stream and of history, in memory, so that tests can order each fault exactly. */
export class EventLog {
  events: Event[] = [];
  /** The Last-Event-ID of every attempt to connect. */
  attempts: (number | undefined)[] = [];
  connections = new Set<Connection>();
  refusing = false;

  add(type: string, fields: Partial<Event> = {}) {
    const event = { text: "", ...fields, id: this.events.length + 1, type } as Event;
    this.events.push(event);
    for (const connection of this.connections) this.#offer(connection, event);
  }

  say(runId: string, ...lines: string[]) {
    for (const text of lines) this.add("text", { runId, text });
  }

  writeRaw(text: string) {
    for (const { body } of this.connections) body.enqueue(new TextEncoder().encode(text));
  }

  cut() {
    for (const { body } of this.connections) body.error(new TypeError("network error"));
    this.connections.clear();
  }

  open: OpenStream = async (runIds, after, signal) => {
    this.attempts.push(after);
    if (this.refusing) throw new TypeError("connection refused");
    const start = (body: Connection["body"]) => {
      const connection = { runIds, body };
      this.connections.add(connection);
      signal.addEventListener("abort", () => this.connections.delete(connection) && body.error(signal.reason));
      const head = this.events.length;
      if (after === undefined) this.#offer(connection, { id: head, type: "ready" } as Event);
      else if (after > head) this.#offer(connection, { id: head, type: "resync" } as Event);
      else body.enqueue(new TextEncoder().encode(": open\n\n"));
      for (const event of this.events.slice(after ?? head)) this.#offer(connection, event);
    };
    return new Response(new ReadableStream({ start }));
  };

  /** Answers in pages of two. */
  history: ReadHistory = async ({ runId, before, q = "" }) => {
    const earlier = this.events.filter(
      (event) => event.runId === runId && event.id < (before ?? Infinity) && event.text.includes(q),
    );
    const items = earlier.slice(-2);
    return { items, previous: earlier.length > 2 ? items[0]?.id : null, cursor: this.events.length };
  };

  #offer({ runIds, body }: Connection, event: Event) {
    if (event.runId && !event.type.includes(".") && !runIds.includes(event.runId)) return;
    body.enqueue(new TextEncoder().encode(`id: ${event.id}\ndata: ${JSON.stringify(event)}\n\n`));
  }
}
