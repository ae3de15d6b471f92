import type { Counters } from "./counters.ts";

const RETRY_MS = 50;

interface SlotSettings {
  counters: Counters;
  name: string;
  size: number;
  /** Must outlast the work. A dead worker's slot frees itself after this long. */
  leaseSeconds: number;
  pause(ms: number): Promise<unknown>;
}

/** A limit on how much runs at once, shared by all workers. */
export class SharedSlots {
  constructor(private readonly settings: SlotSettings) {}

  /** `stillWanted` throws to give up. It is asked before each try, and last of all just before the work starts. */
  async use<Result>(work: () => Promise<Result>, stillWanted: () => void): Promise<Result> {
    const slot = await this.take(stillWanted);
    try {
      stillWanted();
      return await work();
    } finally {
      // The lease frees it anyway, and the work's result matters more.
      await this.settings.counters.clear(slot).catch(() => {});
    }
  }

  private async take(stillWanted: () => void): Promise<string> {
    const { counters, name, size, leaseSeconds, pause } = this.settings;
    for (;;) {
      stillWanted();
      for (let index = 0; index < size; index++) {
        const slot = `slot:${name}:${index}`;
        if ((await counters.add(slot, leaseSeconds)).count === 1) return slot;
      }
      await pause(RETRY_MS);
    }
  }
}
