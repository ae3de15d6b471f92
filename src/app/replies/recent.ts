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
    const rows = await app.db
      .select({ reply: replies, shop: shops.name })
      .from(replies)
      .innerJoin(shops, and(eq(shops.id, replies.shopId), by.shops("decide")))
      .where(
        and(
          stands,
          isNotNull(replies.approvedAt),
          isNull(replies.expiredAt),
          notDeleted,
          shopId === undefined ? undefined : eq(shops.id, shopId),
        ),
      )
      .orderBy(desc(replies.approvedAt))
      .limit(size + 1)
      .offset(page * size);
    return {
      replies: rows.slice(0, size).map(({ reply, shop }) => ({ ...masked(reply), shop })),
      more: rows.length > size,
    };
  },
);
