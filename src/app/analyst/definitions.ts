import { and, eq } from "drizzle-orm";
import { type Db, NOW } from "../../db/database.ts";
import { definitions } from "../../db/schema/analyst.ts";
import { CHOICE_NAMES, type Choice, type Definitions, definitionOf } from "../../domain/metrics/choices.ts";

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
