const firstMs = 250;
const longestMs = 5000;

/** The wait before the next try. Jitter keeps several tabs from retrying in step. */
export function retryDelay(failures: number) {
  return Math.min(firstMs * 2 ** failures, longestMs) * (0.75 + Math.random() / 4);
}

/**
 * Counts failures that follow each other closely. A quiet spell resets it and a
 * success does not, so a server that accepts and then fails at once is not hammered.
 */
export class Backoff {
  #failures = 0;
  #lastFailure = 0;

  next() {
    const now = performance.now();
    if (now - this.#lastFailure > 2 * longestMs) this.#failures = 0;
    this.#lastFailure = now;
    return retryDelay(this.#failures++);
  }
}
