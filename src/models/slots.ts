import { setTimeout as pause } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";
import type { Counters } from "../domain/counters.ts";
import { SharedSlots } from "../domain/slots.ts";

export interface Waiting {
  /** A backlog or a trial, which lets other calls go first. */
  background?: boolean;
  stopping?: AbortSignal;
}

/** A provider's concurrency limit, shared by all workers. */
export class Slots {
  /** In-process queues, which keep callers in order and stop them from polling for each other's slots. */
  private readonly lines: Record<"foreground" | "background", LimitFunction>;
  private readonly shared: SharedSlots;

  constructor(counters: Counters, provider: string, size: number, leaseSeconds: number) {
    this.lines = { foreground: pLimit(size), background: pLimit(size) };
    this.shared = new SharedSlots({ counters, name: provider, size, leaseSeconds, pause });
  }

  use<Result>(work: () => Promise<Result>, { background, stopping }: Waiting): Promise<Result> {
    const line = this.lines[background ? "background" : "foreground"];
    return line(() => this.shared.use(work, () => stopping?.throwIfAborted(), background));
  }
}
