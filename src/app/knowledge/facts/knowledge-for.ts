import type { Db } from "../../../db/database.ts";
import { knowledgeOf } from "../../../db/queries/find-entries.ts";
import type { ReplyInContext } from "../../../db/queries/replies.ts";
import type { Knowledge } from "../../../domain/knowledge/offer.ts";

/** What the shop knows of a reply's product, less the entries that are `leftOut`. */
export function knowledgeFor(
  db: Db,
  { shop, reply, product }: ReplyInContext,
  leftOut: readonly { id: number }[] = [],
): Knowledge {
  const find = knowledgeOf(db, shop, { ...product, productId: reply.productId });
  return async (need) => (await find(need)).filter((entry) => !leftOut.some(({ id }) => id === entry.id));
}
