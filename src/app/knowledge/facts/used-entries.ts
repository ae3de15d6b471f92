import { asc } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { facts } from "../../../db/schema/facts.ts";
import type { Basis } from "../../../domain/replies/basis.ts";
import { isOneOfIds } from "./open-conflicts.ts";

/** The entries that a draft quotes or retells. One that has been corrected since has no `text`. */
export async function usedEntries(db: Db, basis: Basis) {
  const versions = new Map(basis.facts?.filter(({ cited }) => cited).map(({ id, version }) => [id, version]));
  if (versions.size === 0) return [];
  const found = await db
    .select({ id: facts.id, kind: facts.kind, text: facts.answer, version: facts.answerVersion })
    .from(facts)
    .where(isOneOfIds(facts.id, [...versions.keys()]))
    .orderBy(asc(facts.id));
  return found.map(({ id, kind, text, version }) => ({ id, kind, text: versions.get(id) === version ? text : null }));
}
