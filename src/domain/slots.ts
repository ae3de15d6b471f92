import { Mutex } from "es-toolkit";
import type { Counters } from "./counters.ts";

const RETRY_MS = 50;
/** A foreground caller marks that it is waiting. The mark lasts this long, in case the caller dies and never clears it. */
const WANTED_SECONDS = 1;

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
  /** Slots that this process holds or is acquiring. Its other callers skip them without querying the counters. */
  private readonly ours = new Set<string>();
  /** While all slots are taken, one foreground and one background caller poll, and the rest queue behind them. */
  private readonly asking = { foreground: new Mutex(), background: new Mutex() };

  constructor(private readonly settings: SlotSettings) {}

  /**
   * `stillWanted` throws to give up. It is asked before each try, and last of all just before the work starts.
   * `background` work takes no slot while other work, in any process, waits for one.
   */
  async use<Result>(work: () => Promise<Result>, stillWanted: () => void, background = false): Promise<Result> {
    const slot = await this.take(stillWanted, background);
    try {
      stillWanted();
      return await work();
    } finally {
      // A failed release is ignored: the lease expires anyway, and the work's result must not be lost.
      await this.settings.counters.clear(slot).catch(() => {});
      this.ours.delete(slot);
    }
  }

  private async take(stillWanted: () => void, background: boolean): Promise<string> {
    const { counters, name, pause } = this.settings;
    const wanted = `slot:${name}:wanted`;
    const attempt = async () => {
      stillWanted();
      return background && (await counters.get(wanted)).count > 0 ? undefined : this.takeFree();
    };
    const asking = this.asking[background ? "background" : "foreground"];
    let slot = asking.isLocked ? undefined : await attempt();
    if (slot) return slot;

    await asking.acquire();
    try {
      for (slot = await attempt(); !slot; slot = await attempt()) {
        if (!background) await counters.add(wanted, WANTED_SECONDS);
        await pause(RETRY_MS);
      }
      if (!background) await counters.clear(wanted).catch(() => {});
      return slot;
    } finally {
      asking.release();
    }
  }

  private async takeFree(): Promise<string | undefined> {
    const { counters, name, size, leaseSeconds } = this.settings;
    for (let index = 0; index < size; index++) {
      const slot = `slot:${name}:${index}`;
      if (this.ours.has(slot)) continue;
      this.ours.add(slot);
      let taken = false;
      try {
        taken = (await counters.add(slot, leaseSeconds)).count === 1;
        if (taken) return slot;
      } finally {
        if (!taken) this.ours.delete(slot);
      }
    }
    return undefined;
  }
}
