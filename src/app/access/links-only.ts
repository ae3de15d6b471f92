// A workspace can keep buyers' words out of Telegram, which then gets only links to the pages.

import { eq, inArray } from "drizzle-orm";
import { historyExports } from "../../db/schema/files.ts";
import { members } from "../../db/schema/people.ts";
import { workspaces } from "../../db/schema/shops.ts";
import { pagesAddress } from "./pages-address.ts";
import { mutation, query } from "./use-case.ts";

export const isLinksOnly = query("see", async ({ db }, by) => {
  const [workspace] = await db.select().from(workspaces).where(eq(workspaces.id, by.workspaceId));
  return workspace?.linksOnly ?? false;
});

/** False, with nothing changed, if there are no pages to link to. A trigger has the cards that were sent drawn again. */
export const setLinksOnly = mutation("manage", async (app, { workspaceId }, linksOnly: boolean) => {
  const { db } = app;
  if (linksOnly && !(await pagesAddress(app))) return false;
  await db.update(workspaces).set({ linksOnly }).where(eq(workspaces.id, workspaceId));
  const people = db.select({ id: members.id }).from(members).where(eq(members.workspaceId, workspaceId));
  // An export that is under way would go on sending its parts.
  if (linksOnly) await db.delete(historyExports).where(inArray(historyExports.personId, people));
  return true;
});
