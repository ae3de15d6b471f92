import type { Counters } from "../domain/counters.ts";

const FAILURES_TO_OPEN = 5;
const PAUSE_SECONDS = 20;
/** Outlives a pause, so that one failure after it is enough to open the breaker again. */
const MEMORY_SECONDS = 120;

/** Keeps every worker away from a model that is down. */
export class Breaker {
  constructor(private readonly counters: Counters) {}

  async isOpen(model: string): Promise<boolean> {
    return (await this.counters.get(`breaker:${model}`)).count > 0;
  }

  async open(model: string, seconds = PAUSE_SECONDS): Promise<void> {
    await this.counters.add(`breaker:${model}`, Math.ceil(seconds));
  }

  /** Returns whether this failure has opened it. */
  async failed(model: string): Promise<boolean> {
    const { count } = await this.counters.add(`failures:${model}`, MEMORY_SECONDS);
    if (count >= FAILURES_TO_OPEN) await this.open(model);
    return count >= FAILURES_TO_OPEN;
  }

  async answered(model: string): Promise<void> {
    await this.counters.clear(`failures:${model}`);
  }
}
