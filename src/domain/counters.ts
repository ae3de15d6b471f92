export interface Count {
  count: number;
  /** Until the counter expires and starts again from zero. */
  msLeft: number;
}

/** Expiring counters that all workers share: rate windows, breakers, model slots. Losing them costs only time. */
export interface Counters {
  /** Adds one. A counter that did not exist lives for `seconds`. */
  add(key: string, seconds: number): Promise<Count>;
  /** As `add`, but the counter then lives for at least `seconds`: of two expiry times, the later one is kept. */
  hold(key: string, seconds: number): Promise<Count>;
  get(key: string): Promise<Count>;
  clear(key: string): Promise<void>;
}
