import { and, eq } from "drizzle-orm";
import { omitBy } from "es-toolkit";
import { type Db, NOW } from "../../../db/database.ts";
import { definitions } from "../../../db/schema/analyst.ts";
import { CHOICE_NAMES, type Choice, type Definitions, definitionOf } from "../../../domain/metrics/choices.ts";
import { mutation, query } from "../../access/use-case.ts";
import { lockWorkspace } from "../../access/workspaces.ts";
import { OUTDATED, seenAs } from "../../seen.ts";

function listDefinitions(db: Db, workspaceId: number) {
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
async function forgetDefinition(db: Db, workspaceId: number, choice: Choice): Promise<void> {
  await db.delete(definitions).where(and(eq(definitions.workspaceId, workspaceId), eq(definitions.choice, choice)));
}

export const ownDefinitions = query("analyse", ({ db }, by) => listDefinitions(db, by.workspaceId));

/** Answers choices that were asked about while they were open. If one was settled otherwise since, none is saved. */
export const settleChoices = mutation(
  "analyse",
  async ({ db }, { workspaceId, member }, chosen: Partial<Definitions>) => {
    await lockWorkspace(db, workspaceId);
    const saved = await savedDefinitions(db, workspaceId);
    if (CHOICE_NAMES.some((one) => saved[one] && chosen[one] && saved[one] !== chosen[one])) return OUTDATED;
    await saveDefinitions(
      db,
      workspaceId,
      omitBy(chosen, (_, one) => one in saved),
      member.name,
    );
    return undefined;
  },
);

/** Replaces a definition, or the one that was `seen`. With nothing chosen, it is forgotten. */
export const redefine = mutation(
  "analyse",
  async ({ db }, { workspaceId, person }, choice: Choice, chosen: Partial<Definitions> | undefined, seen?: string) => {
    await lockWorkspace(db, workspaceId);
    if (seen !== undefined && seenAs((await savedDefinitions(db, workspaceId))[choice]) !== seen) return OUTDATED;
    await (chosen
      ? saveDefinitions(db, workspaceId, chosen, person?.name ?? null)
      : forgetDefinition(db, workspaceId, choice));
    return undefined;
  },
);
