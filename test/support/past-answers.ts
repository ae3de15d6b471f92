import { randomUUID } from "node:crypto";
import { chunk } from "es-toolkit";
import { replies } from "../../src/db/schema/replies.ts";

/** Gives a shop past items that the seller has answered: `{ product, text, reply, rating?, daysAgo?, buyerName? }`. */
export async function giveHistory(rig, shop, items) {
  const rows = items.map(({ product, text, reply, rating = null, daysAgo = 30, buyerName = "" }) => ({
    ...{ shopId: shop.id, kind: rating ? "review" : "question", externalId: randomUUID(), fingerprint: "" },
    ...{
      productId: product.id,
      product: product.title,
      rating,
      buyerName,
      text,
      pros: "",
      cons: "",
      tags: [],
      photos: [],
    },
    ...{ state: "answered_elsewhere", postedText: reply, writtenAt: new Date(Date.now() - daysAgo * 86_400_000) },
  }));
  for (const some of chunk(rows, 1000)) await rig.app.db.insert(replies).values(some);
}
