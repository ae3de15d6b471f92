import { and, type Column, desc, eq, isNotNull, ne, type SQL, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { isAmong, prepared } from "../../../db/prepared.ts";
import { type Reply, replies, revisions } from "../../../db/schema/replies.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { RECENT_REPLIES, repeatsAny } from "../../../domain/replies/variety.ts";
import { unsigned } from "../../../domain/voice/signature.ts";
import type { Voice } from "../../../domain/voice/voice.ts";

/** The same question rightly gets the same answer, so only replies to reviews are compared. */
const isReview = isAmong(replies.kind, ["review"]);

function latest(which: SQL, order: Column) {
  const statement = prepared((db) => {
    // Limit before joining: a plan cached while the shop was small would otherwise join all of its replies.
    const newest = db
      .select({ id: replies.id, revision: replies.revision })
      .from(replies)
      .where(and(eq(replies.shopId, sql.placeholder("shopId")), ne(replies.id, sql.placeholder("id")), isReview, which))
      .orderBy(desc(order))
      .limit(RECENT_REPLIES)
      .as("newest");
    return db
      .select({ text: sql<string>`coalesce(${revisions.text}, '')` })
      .from(newest)
      .innerJoin(revisions, and(eq(revisions.replyId, newest.id), eq(revisions.number, newest.revision)));
  });
  return (db: Db, { id, shopId }: Reply) => statement(db, { id, shopId });
}

const latestApproved = latest(isNotNull(replies.approvedAt), replies.approvedAt);
const latestHeld = latest(isAmong(replies.state, ["awaiting_approval"]), replies.id);

/** The replies that this one could be published next to. Outside `auto` mode they include drafts awaiting approval. */
export async function recentTexts(db: Db, shop: Shop, reply: Reply): Promise<string[]> {
  if (reply.kind === "question") return [];
  const rows = await Promise.all([latestApproved(db, reply), shop.mode === "auto" ? [] : latestHeld(db, reply)]);
  return rows.flat().map(({ text }) => text);
}

/** Drafts written side by side have not seen each other, so they are compared once more, under the shop's lock. */
export async function repeatsLatest(tx: Db, reply: Reply, text: string, voice: Voice): Promise<boolean> {
  if (reply.kind === "question") return false;
  const before = await latestApproved(tx, reply);
  return repeatsAny(
    unsigned(text, voice),
    before.map((row) => unsigned(row.text, voice)),
  );
}
