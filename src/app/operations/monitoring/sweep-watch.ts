import type { Work } from "../../work.ts";
import { Heartbeat } from "./heartbeat.ts";

/** Wraps each kind's `due` to record the sweep's heartbeat. Give the returned `work` to the sweep instead. */
export function watchSweep(kinds: readonly Work[]) {
  const watched = kinds.map((kind) => ({ kind, heartbeat: new Heartbeat() }));
  const work = watched.map(({ kind, heartbeat }): Work => {
    async function due() {
      heartbeat.turned();
      const wakeups = await kind.due();
      heartbeat.served(kind.everySeconds);
      return wakeups;
    }
    return { ...kind, due };
  });
  return {
    work,
    get turning() {
      return watched.every(({ heartbeat }) => heartbeat.turning);
    },
    get serving() {
      return watched.every(({ heartbeat }) => heartbeat.serving);
    },
  };
}
