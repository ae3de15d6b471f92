import { and, eq } from "drizzle-orm";
import { omitBy } from "es-toolkit";
import { type Db, NOW } from "../../../db/database.ts";
import { definitions } from "../../../db/schema/analyst.ts";
import { CHOICE_NAMES, type Choice, type Definitions, definitionOf } from "../../../domain/metrics/choices.ts";
import type { Member } from "../../access/rights.ts";
import { lockWorkspace } from "../../access/workspaces.ts";
import { OUTDATED, type Outdated, seenAs } from "../../seen.ts";

export function listDefinitions(db: Db, workspaceId: number) {
  return db.select().from(definitions).where(eq(definitions.workspaceId, workspaceId));
}
export type Saved = Awaited<ReturnType<typeof listDefinitions>>[number];

export async function savedDefinitions(db: Db, workspaceId: number): Promise<Partial<Definitions>> {
  return Object.assign(
    {},
    ...(await listDefinitions(db, workspaceId)).map(({ choice, option }) => definitionOf(choice, option)),
  );
}

export async function saveDefinitions(
  db: Db,
  workspaceId: number,
  chosen: Partial<Definitions>,
  author: string | null,
): Promise<void> {
  for (const choice of CHOICE_NAMES) {
    const option = chosen[choice];
    if (!option) continue;
    await db
      .insert(definitions)
      .values({ workspaceId, choice, option, author })
      .onConflictDoUpdate({
        target: [definitions.workspaceId, definitions.choice],
        set: { option, author, savedAt: NOW },
      });
  }
}

/** The choice is open again, and is asked about when it next matters. */
export async function forgetDefinition(db: Db, workspaceId: number, choice: Choice): Promise<void> {
  await db.delete(definitions).where(and(eq(definitions.workspaceId, workspaceId), eq(definitions.choice, choice)));
}

/** `choose` sees the definitions as they stand, and nobody else's choice comes in between. */
function chooseInTurn(
  db: Db,
  workspaceId: number,
  choose: (tx: Db, saved: Partial<Definitions>) => Promise<Outdated | undefined>,
) {
  return db.transaction(async (tx) => {
    await lockWorkspace(tx, workspaceId);
    return choose(tx, await savedDefinitions(tx, workspaceId));
  });
}

/** Answers choices that were asked about while they were open. If one was settled otherwise since, none is saved. */
export function settleChoices(db: Db, { workspaceId, name }: Member, chosen: Partial<Definitions>) {
  return chooseInTurn(db, workspaceId, async (tx, saved) => {
    if (CHOICE_NAMES.some((one) => saved[one] && chosen[one] && saved[one] !== chosen[one])) return OUTDATED;
    await saveDefinitions(
      tx,
      workspaceId,
      omitBy(chosen, (_, one) => one in saved),
      name,
    );
    return undefined;
  });
}

/** Replaces the definition that was seen. With nothing chosen, it is forgotten. */
export function redefine(db: Db, by: Member, choice: Choice, chosen: Partial<Definitions> | undefined, seen: string) {
  const { workspaceId, name } = by;
  return chooseInTurn(db, workspaceId, async (tx, saved) => {
    if (seenAs(saved[choice]) !== seen) return OUTDATED;
    await (chosen ? saveDefinitions(tx, workspaceId, chosen, name) : forgetDefinition(tx, workspaceId, choice));
    return undefined;
  });
}
