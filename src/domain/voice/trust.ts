import type { Mode } from "../shops.ts";

/** What a person did with a draft that had passed every gate. */
export type Verdict = "unchanged" | "edited" | "rewritten" | "skipped";
type Verdicts = Record<Verdict | "total", number>;

export function tally(drafts: readonly { verdict: Verdict }[]): Verdicts {
  const counts = { unchanged: 0, edited: 0, rewritten: 0, skipped: 0, total: drafts.length };
  for (const { verdict } of drafts) counts[verdict]++;
  return counts;
}

export const TRUST_DAYS = 30;

/** The share approved unchanged that must be shown, with confidence. A wrong word costs more in a complaint's reply. */
const NEEDED = { praise: 0.9, rest: 0.95 };
const Z_95 = 1.96;

/** Wilson's lower bound: ten out of ten is far less proof than a hundred out of a hundred. */
function leastShare({ unchanged, total }: Verdicts): number {
  if (total === 0) return 0;
  const spread = Z_95 * Math.sqrt((unchanged * (total - unchanged)) / total + Z_95 ** 2 / 4);
  return (unchanged + Z_95 ** 2 / 2 - spread) / (total + Z_95 ** 2);
}

/** The next mode, if the record of the replies that it would let out supports it. */
export function earnedMode(mode: Mode, record: Record<keyof typeof NEEDED, Verdicts>): Mode | null {
  if (mode === "review") return leastShare(record.praise) >= NEEDED.praise ? "praise" : null;
  return mode === "praise" && leastShare(record.rest) >= NEEDED.rest ? "auto" : null;
}
