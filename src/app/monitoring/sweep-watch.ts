import type { Work } from "../due-work.ts";
import { Pulse } from "./pulse.ts";

/** Sees the sweep by its looking for each kind of work. Give `work` to the sweep in place of the original. */
export function watchSweep(kinds: readonly Work[]) {
  const watched = kinds.map((kind) => ({ kind, pulse: new Pulse() }));
  const work = watched.map(({ kind, pulse }): Work => {
    async function due() {
      pulse.turned();
      const wakeups = await kind.due();
      pulse.served(kind.everySeconds);
      return wakeups;
    }
    return { ...kind, due };
  });
  return {
    work,
    get turning() {
      return watched.every(({ pulse }) => pulse.turning);
    },
    get serving() {
      return watched.every(({ pulse }) => pulse.serving);
    },
  };
}
