import { asc, eq } from "drizzle-orm";
import { members } from "../../db/schema/people.ts";
import { shops, workspaces } from "../../db/schema/shops.ts";
import { checkedZone } from "../time-zone.ts";
import { mutation, query } from "./use-case.ts";

export const LONGEST_WORKSPACE_NAME = 60;

/** For admins, who see a workspace's size and nothing of its content. */
export const listWorkspaces = query("admin", ({ db }, _, id?: number) => {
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
});

export type ListedWorkspace = Awaited<ReturnType<typeof listWorkspaces>>[number];

export const openWorkspace = mutation("admin", async ({ db }, _, name: string) => {
  const [opened] = await db.insert(workspaces).values({ name }).returning({ id: workspaces.id });
  if (!opened) throw new TypeError("The insert returned no row");
  return opened.id;
});

export const setTimeZone = mutation("manage", async ({ db }, { workspaceId }, written: string) => {
  const timeZone = await checkedZone(db, written);
  await db.update(workspaces).set({ timeZone }).where(eq(workspaces.id, workspaceId));
});
