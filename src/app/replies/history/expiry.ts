import { and, asc, eq, inArray, isNotNull, isNull, type SQL, type Subquery, sql } from "drizzle-orm";
import { NOW } from "../../../db/database.ts";
import { isAmong } from "../../../db/prepared.ts";
import { facts } from "../../../db/schema/facts.ts";
import { retentions } from "../../../db/schema/files.ts";
import { modelCalls } from "../../../db/schema/models.ts";
import { replies, revisions } from "../../../db/schema/replies.ts";
import { shops } from "../../../db/schema/shops.ts";
import type { App, Wakeup } from "../../app.ts";
import { forgetSources } from "../../knowledge/learning/forget.ts";
import { forgetItems } from "../search/indexing.ts";
import { casesToLookAt, expireCases } from "./case-expiry.ts";
import { daysAgo, SETTLED, withoutQuotes } from "./expiring.ts";

/** The embedded store has one session, which a batch keeps from everything else. */
const BATCH = 200;

/** The fingerprint goes too: a short review can be guessed from its hash, and only unsettled replies compare it. */
const FORGOTTEN = {
  buyerName: "",
  text: "",
  pros: "",
  cons: "",
  tags: [],
  photos: [],
  purchase: null,
  fingerprint: "",
  postedText: null,
  postedEditable: false,
  correctedText: null,
  instruction: null,
};

const settled = isAmong(replies.state, SETTLED);

export function settledFor(days: number | SQL): SQL {
  return sql`${isNull(replies.expiredAt)} and ${settled} and ${replies.stateSince} < ${daysAgo(days)}`;
}

export async function retentionDays({ db, options }: App, workspaceId: number): Promise<number> {
  const [chosen] = await db.select().from(retentions).where(eq(retentions.workspaceId, workspaceId));
  return chosen?.days ?? options.keepTextsDays;
}

/** Two probes of an index for each shop. */
export function shopsDueToExpire({ db, options }: App): Promise<Wakeup[]> {
  const days = sql`coalesce(${retentions.days}, ${options.keepTextsDays})`;
  const oldest = db
    .select({ id: replies.id })
    .from(replies)
    .where(and(eq(replies.shopId, shops.id), settledFor(days)))
    .orderBy(asc(replies.stateSince))
    .limit(1)
    .as("oldest");
  const shopsWith = (found: Subquery) =>
    db
      .select({ id: shops.id })
      .from(shops)
      .leftJoin(retentions, eq(retentions.workspaceId, shops.workspaceId))
      .crossJoinLateral(found);
  return shopsWith(oldest).union(shopsWith(casesToLookAt(db, shops.id, days).limit(1).as("oldest")));
}

/**
 * Deletes what buyers wrote in a batch of a shop's long-settled items, and the replies, which repeat their names and
 * words. The rows stay, so figures hold and no item is taken for new.
 */
export async function expireTexts(app: App, shopId: number): Promise<void> {
  const [shop] = await app.db.select().from(shops).where(eq(shops.id, shopId));
  if (!shop) return;
  const days = await retentionDays(app, shop.workspaceId);
  const expired = await app.db.transaction(async (tx) => {
    const batch = await tx
      .select({ id: replies.id })
      .from(replies)
      .where(and(eq(replies.shopId, shopId), settledFor(days)))
      .orderBy(asc(replies.stateSince))
      .limit(BATCH)
      .for("no key update", { skipLocked: true });
    const ids = batch.map(({ id }) => id);
    // The new version turns away any event that was decided on the old texts.
    await tx
      .update(replies)
      .set({ ...FORGOTTEN, expiredAt: NOW, version: sql`${replies.version} + 1` })
      .where(inArray(replies.id, ids));
    await tx
      .update(revisions)
      // A draft that existed stays as an empty one, since figures count drafts.
      .set({ text: sql`left(${revisions.text}, 0)`, flags: withoutQuotes(revisions.flags), basis: {} })
      .where(inArray(revisions.replyId, ids));
    await forgetItems(tx, shopId, ids);
    await tx.update(modelCalls).set({ answer: null, promptHash: "" }).where(inArray(modelCalls.replyId, ids));
    // A remembered answer makes no sense without its question, which goes once the fact is removed too.
    await tx
      .update(facts)
      .set({ question: "" })
      .where(and(inArray(facts.replyId, ids), isNotNull(facts.removedAt)));
    await forgetSources(tx, ids);
    return batch.length;
  });
  const moreCases = await expireCases(app.db, shopId, days);
  if (expired === BATCH || moreCases) app.wake("expire", shopId);
}
