import type { Db } from "../../../db/database.ts";
import { openParts } from "../../../db/queries/alerts.ts";
import type { ReplyInContext } from "../../../db/queries/replies.ts";
import { flag } from "../../../domain/replies/draft.ts";
import type { Flag } from "../../../domain/replies/reasons.ts";

/**
 * Holds the answer to a question whose card could not be refreshed. Polling reads the card anew for every question, so
 * one that is older than the question means a failure, whatever its cause.
 */
export async function staleCardFlags(db: Db, { reply, product }: ReplyInContext): Promise<Flag[]> {
  if (reply.kind !== "question" || reply.productId === null) return [];
  const refreshed = product !== null && product.fetchedAt >= reply.createdAt;
  // A question can be drafted again much later, when the token has lost its right to cards.
  return refreshed && (await openParts(db, reply.shopId, "no_cards")).length === 0 ? [] : [flag("stale_card")];
}
