import type { Work } from "../../work.ts";
import { Heartbeat } from "./heartbeat.ts";

/** Sees the sweep by its looking for each kind of work. Give `work` to the sweep in place of the original. */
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
