/** Well over the longest round of any loop: a long poll of Telegram with its deadline takes 40 seconds. */
const SILENCE_MS = 120_000;

/** What a loop says of itself, so that a loop that hangs can be told from one whose outside service is down. */
export class Heartbeat {
  #turnedAt = performance.now();
  #servedAt = Number.NEGATIVE_INFINITY;

  /** The loop has come round, whatever the result, and may now rest for this long. */
  turned(restSeconds = 0): void {
    this.#turnedAt = performance.now() + restSeconds * 1000;
  }

  /** The loop has come round and done its job. */
  served(restSeconds = 0): void {
    this.turned(restSeconds);
    this.#servedAt = this.#turnedAt;
  }

  get turning(): boolean {
    return performance.now() - this.#turnedAt < SILENCE_MS;
  }

  get serving(): boolean {
    return performance.now() - this.#servedAt < SILENCE_MS;
  }
}
