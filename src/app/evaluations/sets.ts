import { stat } from "node:fs/promises";
import { parse, resolve } from "node:path";
import { desc, eq, sql } from "drizzle-orm";
import { uniqBy } from "es-toolkit";
import { type Db, NOW } from "../../db/database.ts";
import { evalSets } from "../../db/schema/evals.ts";
import type { SetContent } from "../../domain/evals/sets.ts";
import { UserError } from "../../domain/user-error.ts";
import { fingerprint } from "../fingerprint.ts";

export const BUILT_IN = "built-in";

export type EvalSet<Kind extends SetContent["kind"] = SetContent["kind"]> = {
  name: string;
  version: string;
  content: SetContent & { kind: Kind };
};

const ofKind = (kind: SetContent["kind"]) => sql`${evalSets.content} ->> 'kind' = ${kind}`;

/** Postgres reorders an object's keys, and a stored set must keep its version. */
function sorted(_key: string, value: unknown): unknown {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

const versioned = (name: string, content: SetContent): EvalSet => ({
  name,
  version: fingerprint(JSON.stringify(content, sorted)),
  content,
});

/** The users' own sets, the last used first. */
export async function ownSets(db: Db, kind: SetContent["kind"]) {
  const { id, name, version, usedAt } = evalSets;
  const all = await db.select({ id, name, version }).from(evalSets).where(ofKind(kind)).orderBy(desc(usedAt));
  return uniqBy(all, (set) => set.name).filter((set) => set.name !== BUILT_IN);
}

export async function storedSet(db: Db, id: number): Promise<EvalSet> {
  const [set] = await db.select().from(evalSets).where(eq(evalSets.id, id));
  if (!set) throw new UserError("There is no such set.");
  return { name: set.name, version: set.version, content: set.content };
}

export const isBuiltIn = (name: string) => name.split("+")[0] === BUILT_IN;

function nameOf(set: string, patterns?: string): string {
  if (set === BUILT_IN) return patterns ? `${BUILT_IN}+${parse(patterns).name}` : BUILT_IN;
  const { name } = parse(resolve(set));
  return isBuiltIn(name) ? `own-${name}` : name;
}

/** A set by path, or by the name that an earlier run stored it under. With no `db`, only by path. */
export async function findSet<Kind extends SetContent["kind"]>(
  db: Db | undefined,
  kind: Kind,
  { set = BUILT_IN, patterns }: { set?: string; patterns?: string },
): Promise<EvalSet<Kind>> {
  // Workers only score stored sets, so they do without the file readers.
  const { builtInPath, readSet, withPatterns } = await import("./set-files.ts");
  const isPath = set !== BUILT_IN && (await stat(set).catch(() => undefined));
  const stored = !isPath && db && (await ownSets(db, kind)).find(({ name }) => name === set);
  if (stored) {
    const { name, content } = await storedSet(db, stored.id);
    if (patterns && content.kind === "cases") content.patterns = await withPatterns(content.patterns, patterns);
    return versioned(name, content) as EvalSet<Kind>;
  }
  const path = set === BUILT_IN ? builtInPath(kind) : set;
  return versioned(nameOf(set, patterns), await readSet(kind, path, patterns)) as EvalSet<Kind>;
}

export async function storeSet(tx: Db, set: EvalSet): Promise<number> {
  const [row] = await tx
    .insert(evalSets)
    .values(set)
    .onConflictDoUpdate({ target: [evalSets.name, evalSets.version], set: { usedAt: NOW } })
    .returning({ id: evalSets.id });
  if (!row) throw new TypeError("The insert returned no row");
  return row.id;
}
