import { and, desc, eq, isNotNull, isNull, or } from "drizzle-orm";
import { correctionBegan, notDeleted } from "../../db/queries/replies.ts";
import { replies } from "../../db/schema/replies.ts";
import { shops } from "../../db/schema/shops.ts";
import { masked } from "../../domain/buyers/privacy.ts";
import { query } from "../access/use-case.ts";

export const RECENT_PER_PAGE = 8;

/** A reply stays published while its correction waits, is being sent, or has been dropped and is being read back. */
const stands = or(
  eq(replies.state, "published"),
  isNotNull(replies.correctedText),
  and(eq(replies.state, "submitted"), isNull(replies.approvedRevision), isNotNull(correctionBegan)),
);

/** A page of published replies, newest first, where a person can find one that was published automatically. */
export const recentReplies = query(
  "decide",
  async (app, by, page: number, size: number = RECENT_PER_PAGE, shopId?: number) => {
    if (shopId !== undefined) await by.shop(app.db, shopId, "decide");
    // Each shop's newest come straight from an index, where the newest of all shops would have to be sorted.
    const newest = app.db
      .select({ id: replies.id, approvedAt: replies.approvedAt })
      .from(replies)
      .where(
        and(eq(replies.shopId, shops.id), stands, isNotNull(replies.approvedAt), isNull(replies.expiredAt), notDeleted),
      )
      .orderBy(desc(replies.approvedAt))
      .limit((page + 1) * size + 1)
      .as("newest");
    const chosen = app.db
      .select({ id: newest.id, shop: shops.name })
      .from(shops)
      .crossJoinLateral(newest)
      .where(and(by.shops("decide"), shopId === undefined ? undefined : eq(shops.id, shopId)))
      .orderBy(desc(newest.approvedAt))
      .limit(size + 1)
      .offset(page * size)
      .as("chosen");
    const rows = await app.db
      .select({ reply: replies, shop: chosen.shop })
      .from(chosen)
      .innerJoin(replies, eq(replies.id, chosen.id))
      .orderBy(desc(replies.approvedAt));
    return {
      replies: rows.slice(0, size).map(({ reply, shop }) => ({ ...masked(reply), shop })),
      more: rows.length > size,
    };
  },
);
