import { fingerprint } from "./fingerprint.ts";

/**
 * Stands for the state that a screen showed. A button that overwrites or ends that state carries it, and the use case
 * compares it with the state as it is then. A message stays in a chat for ever, and must not undo what came after it.
 */
export const seenAs = (...shown: unknown[]) => fingerprint(shown, 8);

/** What such a use case returns when the state is no longer the one that was seen. It has then changed nothing. */
export const OUTDATED = "outdated";
export type Outdated = typeof OUTDATED;
