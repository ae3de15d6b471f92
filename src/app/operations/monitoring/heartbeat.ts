/** Well over the longest round of any loop: a long poll of Telegram with its deadline takes 40 seconds. */
const SILENCE_MS = 120_000;

/** A loop's liveness record, which tells a hung loop from one whose external service is down. */
export class Heartbeat {
  #turnedAt = performance.now();
  #servedAt = Number.NEGATIVE_INFINITY;

  /** The loop finished an iteration, whatever the result, and may now sleep for this long. */
  turned(restSeconds = 0): void {
    this.#turnedAt = performance.now() + restSeconds * 1000;
  }

  /** The loop finished an iteration successfully. */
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
