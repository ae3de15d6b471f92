import { asc, eq } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { members } from "../../db/schema/people.ts";
import { shops, workspaces } from "../../db/schema/shops.ts";
import type { App } from "../app.ts";

export const LONGEST_WORKSPACE_NAME = 60;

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

/** For admins, who see a workspace's size and nothing of its content. */
export function listWorkspaces({ db }: App, id?: number) {
  return db
    .select({
      id: workspaces.id,
      name: workspaces.name,
      isDefault: workspaces.isDefault,
      shops: db.$count(shops, eq(shops.workspaceId, workspaces.id)),
      people: db.$count(members, eq(members.workspaceId, workspaces.id)),
    })
    .from(workspaces)
    .where(id === undefined ? undefined : eq(workspaces.id, id))
    .orderBy(asc(workspaces.id));
}
export type ListedWorkspace = Awaited<ReturnType<typeof listWorkspaces>>[number];

export async function openWorkspace({ db }: App, name: string): Promise<number> {
  const [opened] = await db.insert(workspaces).values({ name }).returning({ id: workspaces.id });
  if (!opened) throw new TypeError("The insert returned no row");
  return opened.id;
}

export async function setTimeZone({ db }: App, workspaceId: number, timeZone: string): Promise<void> {
  await db.update(workspaces).set({ timeZone }).where(eq(workspaces.id, workspaceId));
}
