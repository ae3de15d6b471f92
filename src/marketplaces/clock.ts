/** A `Date` header is cut to seconds and takes time to arrive, and workers' clocks differ a little. */
const CLOCK_TOLERANCE_MS = 60_000;

/** Tracks a marketplace's time from its last `Date` header and the monotonic clock, whatever the system time. */
export class MarketplaceClock {
  #atOrigin: number | undefined;

  note(headers: Headers): void {
    const shown = Date.parse(headers.get("date") ?? "");
    if (shown) this.#atOrigin = shown - performance.now();
  }

  /** Caps `moment` at the marketplace's current time. Before any response, returns it unchanged. */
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
