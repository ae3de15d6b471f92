import { and, desc, eq, isNotNull, ne, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { currentRevision } from "../../db/queries/replies.ts";
import { type Reply, replies, revisions } from "../../db/schema/replies.ts";
import { type Shop, shops } from "../../db/schema/shops.ts";
import { RECENT_REPLIES, repeatsAny } from "../../domain/replies/variety.ts";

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

/** Drafts written side by side have not seen each other, so they are compared once more, one at a time. */
export async function takeTurnUnlessRepeated(tx: Db, reply: Reply, text: string): Promise<boolean> {
  await tx.select({ id: shops.id }).from(shops).where(eq(shops.id, reply.shopId)).for("no key update");
  const before = await latest(tx, reply, "approved");
  return !repeatsAny(
    text,
    before.map((row) => row.text),
  );
}
