// A card that was sent after a backup stays in its chat. The restored store numbers that reply's drafts afresh, so
// the card's buttons can name a draft with other text than the card shows.
import { and, eq, ne } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import type { Reply } from "../../db/schema/replies.ts";
import { alerts } from "../../db/schema/shops.ts";
import { cards, TAPPED } from "../../db/schema/telegram.ts";

/** True in a shop that was ever restored, for a message that this store has not drawn with the reply's present draft. */
export async function mayShowLostDraft(db: Db, reply: Reply, chatId: number, messageId: number): Promise<boolean> {
  const drawn = and(
    eq(cards.chatId, chatId),
    eq(cards.messageId, messageId),
    eq(cards.replyId, reply.id),
    eq(cards.revision, reply.revision),
    // A tap records its message before it is drawn again, and a double tap must not slip in between.
    ne(cards.shownVersion, TAPPED),
  );
  if ((await db.$count(cards, drawn)) > 0) return false;
  return (await db.$count(alerts, and(eq(alerts.shopId, reply.shopId), eq(alerts.topic, "restored")))) > 0;
}
