/** A `Date` header is cut to seconds and takes time to arrive, and workers' clocks differ a little. */
const CLOCK_TOLERANCE_MS = 60_000;

/** A marketplace's time, from its last response and the monotonic clock, so this machine's may be set to anything. */
export class MarketplaceClock {
  #atOrigin: number | undefined;

  note(headers: Headers): void {
    const shown = Date.parse(headers.get("date") ?? "");
    if (shown) this.#atOrigin = shown - performance.now();
  }

  /** The marketplace's time if `moment` has not come there yet, and otherwise, or before any response, `moment`. */
  capped(moment: Date): Date {
    const now = (this.#atOrigin ?? Number.POSITIVE_INFINITY) + performance.now();
    return +moment > now + CLOCK_TOLERANCE_MS ? new Date(now) : moment;
  }

  /** How far this machine's clock runs ahead. */
  get leadSeconds(): number {
    const now = new Date();
    return (+now - +this.capped(now)) / 1000;
  }
}
