import { and, desc, eq, isNotNull, ne, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { currentRevision } from "../../db/queries/replies.ts";
import { type Reply, replies, revisions } from "../../db/schema/replies.ts";
import type { Shop } from "../../db/schema/shops.ts";
import { RECENT_REPLIES, repeatsAny } from "../../domain/replies/variety.ts";
import { unsigned } from "../../domain/voice/signature.ts";
import type { Voice } from "../../domain/voice/voice.ts";

function latest(db: Db, { id, shopId }: Reply, which: "approved" | "held") {
  const approved = which === "approved";
  return db
    .select({ text: sql<string>`coalesce(${revisions.text}, '')` })
    .from(replies)
    .innerJoin(revisions, currentRevision)
    .where(
      and(
        eq(replies.shopId, shopId),
        ne(replies.id, id),
        approved ? isNotNull(replies.approvedAt) : eq(replies.state, "awaiting_approval"),
      ),
    )
    .orderBy(desc(approved ? replies.approvedAt : replies.id))
    .limit(RECENT_REPLIES);
}

/** The replies that this one could go out next to. Where a person approves in a row, those include the held ones. */
export async function recentTexts(db: Db, shop: Shop, reply: Reply): Promise<string[]> {
  const rows = await Promise.all([
    latest(db, reply, "approved"),
    shop.mode === "auto" ? [] : latest(db, reply, "held"),
  ]);
  return rows.flat().map(({ text }) => text);
}

/** Drafts written side by side have not seen each other, so they are compared once more, under the shop's lock. */
export async function repeatsLatest(tx: Db, reply: Reply, text: string, voice: Voice): Promise<boolean> {
  const before = await latest(tx, reply, "approved");
  return repeatsAny(
    unsigned(text, voice),
    before.map((row) => unsigned(row.text, voice)),
  );
}
