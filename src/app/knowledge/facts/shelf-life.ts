import { inSeconds } from "../../../db/database.ts";
import { shelfLifeDays } from "../../../domain/facts/fact.ts";
import type { NewEntry } from "../../../domain/knowledge/entry.ts";
import { DAY } from "../../../domain/time.ts";

type Dated = Pick<NewEntry, "kind" | "question" | "answer">;

/** Only a fact goes stale: «через три дня» in advice is no date. */
export const shelfDaysOf = (entry: Dated) => (entry.kind === "fact" ? shelfLifeDays(entry) : null);

export function expiryOf(entry: Dated) {
  const days = shelfDaysOf(entry);
  return days === null ? null : inSeconds(days * DAY);
}
