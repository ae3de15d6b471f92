import type { Counters } from "../domain/counters.ts";

const FAILURES_TO_OPEN = 5;
const PAUSE_SECONDS = 20;
/** How long failures are counted. It outlasts a pause, so one failure after the pause reopens the breaker. */
const MEMORY_SECONDS = 120;
const MOMENT_MS = 250;

/** Keeps every worker away from a model that is down. */
export class Breaker {
  private readonly answeredAt = new Map<string, number>();

  constructor(private readonly counters: Counters) {}

  /** Whether the model just answered this process. A busy worker then skips most reads of the shared counters. */
  isAnswering(model: string): boolean {
    return performance.now() - (this.answeredAt.get(model) ?? Number.NEGATIVE_INFINITY) < MOMENT_MS;
  }

  async isOpen(model: string): Promise<boolean> {
    return (await this.counters.get(`breaker:${model}`)).count > 0;
  }

  async open(model: string, seconds = PAUSE_SECONDS): Promise<void> {
    this.answeredAt.delete(model);
    await this.counters.hold(`breaker:${model}`, Math.ceil(seconds));
  }

  /** Returns whether this failure has opened it. */
  async failed(model: string): Promise<boolean> {
    this.answeredAt.delete(model);
    const { count } = await this.counters.add(`failures:${model}`, MEMORY_SECONDS);
    if (count >= FAILURES_TO_OPEN) await this.open(model);
    return count >= FAILURES_TO_OPEN;
  }

  async answered(model: string): Promise<void> {
    if (this.isAnswering(model)) return;
    this.answeredAt.set(model, performance.now());
    await this.counters.clear(`failures:${model}`);
  }
}
