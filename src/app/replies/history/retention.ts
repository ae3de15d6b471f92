import { and, count, eq } from "drizzle-orm";
import { cases } from "../../../db/schema/cases.ts";
import { retentions } from "../../../db/schema/files.ts";
import { replies } from "../../../db/schema/replies.ts";
import { shops } from "../../../db/schema/shops.ts";
import { mutation, query } from "../../access/use-case.ts";
import { lockWorkspace } from "../../access/workspaces.ts";
import { OUTDATED, seenAs } from "../../seen.ts";
import { losesWords } from "./case-expiry.ts";
import { retentionDays, settledFor } from "./expiry.ts";

/** In days. */
export const RETENTION_CHOICES = [30, 90, 180, 365];

/** How many reviews, questions, chats and claims would lose their texts at once under this limit. */
export const retentionEffect = query("manage", async (app, { workspaceId }, days: number) => {
  const [found] = await app.db
    .select({ items: count() })
    .from(replies)
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .where(and(eq(shops.workspaceId, workspaceId), settledFor(days)));
  const [ofCases] = await app.db
    .select({ items: count() })
    .from(cases)
    .innerJoin(shops, eq(shops.id, cases.shopId))
    .where(and(eq(shops.workspaceId, workspaceId), losesWords(app.db, days)));
  const expiring = (found?.items ?? 0) + (ofCases?.items ?? 0);
  return { expiring, seen: seenAs(await retentionDays(app, workspaceId), expiring) };
});

/** Deleted texts do not come back, so no more go than the owner has seen counted. */
export const setRetention = mutation("manage", async (app, by, days: number, seen: string) => {
  const { workspaceId } = by;
  await lockWorkspace(app.db, workspaceId);
  if ((await retentionEffect(app, by, days)).seen !== seen) return OUTDATED;
  await app.db
    .insert(retentions)
    .values({ workspaceId, days })
    .onConflictDoUpdate({ target: retentions.workspaceId, set: { days } });
  return undefined;
});

export const currentRetention = query("manage", (app, by) => retentionDays(app, by.workspaceId));
