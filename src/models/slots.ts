import { setTimeout as pause } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import type { Counters } from "../domain/counters.ts";
import { SharedSlots } from "../domain/slots.ts";

/** A provider's concurrency limit, shared by all workers. */
export class Slots {
  /** Keeps this process's callers in order, and spares them from polling for each other's slots. */
  private readonly queue: LimitFunction;
  private readonly shared: SharedSlots;

  constructor(counters: Counters, provider: string, size: number, leaseSeconds: number) {
    this.queue = pLimit(size);
    this.shared = new SharedSlots({ counters, name: provider, size, leaseSeconds, pause });
  }

  use<Result>(work: () => Promise<Result>, stopping?: AbortSignal): Promise<Result> {
    return this.queue(() => this.shared.use(work, () => stopping?.throwIfAborted()));
  }
}
