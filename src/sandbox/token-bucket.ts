export interface Rate {
  perSecond: number;
  burst: number;
}

export class TokenBucket {
  #tokens: number;
  #countedAt = performance.now();

  constructor(readonly rate: Rate) {
    this.#tokens = rate.burst;
  }

  get remaining(): number {
    return Math.floor(this.#refill());
  }

  /** Whole seconds until `count` tokens are there; 0 if they are now. */
  secondsUntil(count: number): number {
    return Math.max(0, Math.ceil((count - this.#refill()) / this.rate.perSecond));
  }

  take(): boolean {
    if (this.#refill() < 1) return false;
    this.#tokens -= 1;
    return true;
  }

  /** Takes `count` tokens even if that leaves a debt. */
  borrow(count: number): void {
    this.#tokens = this.#refill() - count;
  }

  #refill(): number {
    const now = performance.now();
    this.#tokens = Math.min(this.rate.burst, this.#tokens + ((now - this.#countedAt) / 1000) * this.rate.perSecond);
    this.#countedAt = now;
    return this.#tokens;
  }
}
