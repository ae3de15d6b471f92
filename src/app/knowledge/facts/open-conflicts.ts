import { and, type Column, isNull, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { facts, type StoredFact } from "../../../db/schema/facts.ts";

/** One parameter, however many there are. */
export const isOneOfIds = (column: Column, ids: readonly number[]) =>
  sql`${column} = any(${`{${ids.join()}}`}::text::bigint[])`;

type Disputed = Pick<StoredFact, "conflicts">;

/** The entries that these were found to contradict, in any wording, less the removed ones. */
export async function opponentsOf(db: Db, entries: readonly Disputed[]): Promise<StoredFact[]> {
  const ids = entries.flatMap(({ conflicts }) => conflicts.flatMap((one) => ("entryId" in one ? one.entryId : [])));
  if (ids.length === 0) return [];
  return db
    .select()
    .from(facts)
    .where(and(isOneOfIds(facts.id, [...new Set(ids)]), isNull(facts.removedAt)));
}

export type OpenConflict = { entry: StoredFact } | { product: string; passage: string };

/** Gives what any of these entries still contradicts: passages of cards, and entries that are worded as they were. */
export async function readConflicts(db: Db, entries: readonly Disputed[]) {
  const opponents = new Map((await opponentsOf(db, entries)).map((entry) => [entry.id, entry]));
  return ({ conflicts }: Disputed) =>
    conflicts.flatMap((conflict): OpenConflict[] => {
      if ("passage" in conflict) return [conflict];
      const entry = opponents.get(conflict.entryId);
      return entry?.answerVersion === conflict.version ? [{ entry }] : [];
    });
}
