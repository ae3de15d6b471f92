import { setTimeout as pause } from "node:timers/promises";

/**
 * Asks a store, and gives undefined when it fails or is slow. Callers share one question until it is answered, so that
 * requests can neither load a store nor pile up behind one that is down.
 */
export function inTime<Answer>(ms: number, ask: () => Promise<Answer>): () => Promise<Answer | undefined> {
  let asking: Promise<Answer | undefined> | undefined;
  return () => {
    asking ??= Promise.race([
      ask()
        .catch(() => undefined)
        .finally(() => {
          asking = undefined;
        }),
      pause(ms, undefined, { ref: false }),
    ]);
    return asking;
  };
}
