export interface Quota {
  calls: number;
  seconds: number;
}

export const hourly = (calls: number): Quota => ({ calls, seconds: 3600 });
export const perMinute = (calls: number): Quota => ({ calls, seconds: 60 });

export interface Allowance {
  limit: number;
  remaining: number;
  /** When it is whole again, in milliseconds since the epoch. */
  until: number;
}

/** What one business has left of each method's quota. */
export class Quotas {
  readonly #allowances = new Map<Quota, Allowance>();

  constructor(private readonly overrides: { quota?: Quota; callsPerSecond?: number }) {}

  /** A method's current allowance, keyed by the identity of its `published` quota object. */
  of(published: Quota): Allowance {
    const current = this.#allowances.get(published);
    if (current && Date.now() < current.until) return current;
    const { quota, callsPerSecond = 0 } = this.overrides;
    const limit = quota?.calls ?? Math.max(published.calls, Math.ceil(callsPerSecond * published.seconds));
    // The header that tells the end has whole seconds.
    const until = (Math.ceil(Date.now() / 1000) + (quota ?? published).seconds) * 1000;
    const allowance = { limit, remaining: limit, until };
    this.#allowances.set(published, allowance);
    return allowance;
  }
}

export function quotaHeaders({ limit, remaining, until }: Allowance): Record<string, string> {
  return {
    "X-RateLimit-Resource-Limit": String(limit),
    "X-RateLimit-Resource-Remaining": String(remaining),
    "X-RateLimit-Resource-Until": new Date(until).toUTCString(),
  };
}
