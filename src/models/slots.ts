import { setTimeout as pause } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import type { Counters } from "../domain/counters.ts";

const RETRY_MS = 50;

/** A provider's concurrency limit, shared by all workers. A dead worker's slot frees itself when its lease ends. */
export class Slots {
  /** Keeps this process's callers in order, and spares them from polling for each other's slots. */
  private readonly queue: LimitFunction;

  constructor(
    private readonly counters: Counters,
    private readonly provider: string,
    private readonly size: number,
    private readonly leaseSeconds: number,
  ) {
    this.queue = pLimit(size);
  }

  use<Result>(work: () => Promise<Result>, stopping?: AbortSignal): Promise<Result> {
    return this.queue(async () => {
      const slot = await this.take(stopping);
      try {
        return await work();
      } finally {
        await this.counters.clear(slot);
      }
    });
  }

  private async take(stopping?: AbortSignal): Promise<string> {
    for (;;) {
      stopping?.throwIfAborted();
      for (let index = 0; index < this.size; index++) {
        const slot = `slot:${this.provider}:${index}`;
        if ((await this.counters.add(slot, this.leaseSeconds)).count === 1) return slot;
      }
      await pause(RETRY_MS);
    }
  }
}
