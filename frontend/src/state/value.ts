import { useSyncExternalStore } from "react";

/** State that lives outside React. */
export class Value<T> {
  #current: T;
  #listeners = new Set<() => void>();

  constructor(initial: T) {
    this.#current = initial;
  }

  get = () => this.#current;

  set(next: T) {
    if (Object.is(next, this.#current)) return;
    this.#current = next;
    for (const listener of this.#listeners) listener();
  }

  subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };
}

export function useValue<T>(value: Value<T>) {
  return useSyncExternalStore(value.subscribe, value.get);
}
