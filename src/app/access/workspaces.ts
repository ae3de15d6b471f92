import { eq } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { workspaces } from "../../db/schema/shops.ts";

export async function defaultWorkspaceId(db: Db): Promise<number> {
  const [found] = await db.select({ id: workspaces.id }).from(workspaces).where(eq(workspaces.isDefault, true));
  if (found) return found.id;
  await db.insert(workspaces).values({ name: "default", isDefault: true }).onConflictDoNothing();
  return defaultWorkspaceId(db);
}

/** Changes to a whole workspace take turns under this lock, so that no new shop misses a pause or outlasts it. */
export async function lockWorkspace(tx: Db, workspaceId: number): Promise<void> {
  await tx.select({ id: workspaces.id }).from(workspaces).where(eq(workspaces.id, workspaceId)).for("no key update");
}
