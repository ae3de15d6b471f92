// What the bot reads and changes for a workspace that keeps buyers' words out of Telegram.

import { eq, inArray, type SQL, sql } from "drizzle-orm";
import { pagesAddress } from "../../app/access/pages-address.ts";
import type { Backend } from "../../app/app.ts";
import { unwrap } from "../../app/unwrap.ts";
import { fileJobs, historyExports } from "../../db/schema/files.ts";
import { members } from "../../db/schema/people.ts";
import { shops, workspaces } from "../../db/schema/shops.ts";
import { fileMessages } from "../../db/schema/telegram.ts";

type Whose = { personId: number } | { shopId: number };

function workspaceOf(whose: Whose): SQL {
  return "shopId" in whose
    ? sql`(select workspace_id from ${shops} where id = ${whose.shopId})`
    : sql`(select workspace_id from ${members} where id = ${whose.personId})`;
}

/**
 * The address of the pages, if the workspace is to get only links to them. With `lock`, it waits for a change of that
 * setting that is under way.
 */
export async function linksOnlyTo(
  app: Backend,
  whose: Whose,
  { lock = false } = {},
): Promise<{ url: string } | undefined> {
  const found = unwrap(app)
    .db.select({ linksOnly: workspaces.linksOnly })
    .from(workspaces)
    .where(eq(workspaces.id, workspaceOf(whose)));
  const [workspace] = await (lock ? found.for("share") : found);
  return workspace?.linksOnly ? { url: (await pagesAddress(unwrap(app))) ?? "" } : undefined;
}

/** Ends the person's export, and leaves their file to the pages. False if they had neither. */
export async function dropTransfers(app: Backend, personId: number): Promise<boolean> {
  const { db } = unwrap(app);
  const theirFile = db.select({ id: fileJobs.id }).from(fileJobs).where(eq(fileJobs.personId, personId));
  const files = await db.delete(fileMessages).where(inArray(fileMessages.jobId, theirFile)).returning();
  const exports = await db.delete(historyExports).where(eq(historyExports.personId, personId)).returning();
  return files.length + exports.length > 0;
}
