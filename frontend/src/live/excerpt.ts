import type { Event } from "@/api/records";
import { type Step, Steps } from "./steps";

export interface HistoryPage {
  items: Event[];
  previous?: number | null;
  next?: string | null;
}

/** A part of a run's history without holes. */
export interface Lines {
  events: readonly Event[];
  steps: readonly Step[];
  hasEarlier: boolean;
  hasLater: boolean;
}

/** Each change lays out every row again, so what is far from the reader is let go, and read again on demand. */
export const mostEvents = 5000;
const keptEvents = 4000;

/** The events that a transcript holds. It grows at either end, and is cut at the other. */
export class Excerpt {
  hasEarlier: boolean;
  hasLater: boolean;

  #events: Event[];
  #steps: Steps;

  constructor({ items, previous, next }: HistoryPage) {
    this.#events = items;
    this.#steps = new Steps(items);
    this.hasEarlier = Boolean(previous);
    this.hasLater = Boolean(next);
  }

  get first() {
    return this.#events[0];
  }

  get last() {
    return this.#events.at(-1);
  }

  get overfull() {
    return this.#events.length > mostEvents;
  }

  prepend({ items, previous }: HistoryPage) {
    this.#hold([...items, ...this.#events]);
    this.hasEarlier = Boolean(previous);
  }

  append({ items, next }: HistoryPage) {
    for (const event of items) {
      this.#events.push(event);
      this.#steps.add(event);
    }
    this.hasLater = Boolean(next);
  }

  cutStart() {
    this.#hold(this.#events.slice(-keptEvents));
    this.hasEarlier = true;
  }

  cutEnd() {
    this.#hold(this.#events.slice(0, mostEvents));
    this.hasLater = true;
  }

  lines(): Lines {
    const { hasEarlier, hasLater } = this;
    return { events: this.#events.slice(), steps: this.#steps.list(), hasEarlier, hasLater };
  }

  /** Folds anew, since a result that was shown alone may now have its call. */
  #hold(events: Event[]) {
    this.#events = events;
    this.#steps = new Steps(events);
  }
}
