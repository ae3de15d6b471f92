import { createHash } from "node:crypto";
import type { ReplyInContext } from "../../db/queries/replies.ts";
import type { MarketplaceName } from "../../domain/marketplace.ts";
import type { BuyerMessage } from "../../domain/replies/buyer-message.ts";
import type { Item } from "../../marketplaces/marketplace.ts";

/** The columns that hold what the buyer wrote and bought. The purchase is not theirs to edit, so it is not hashed. */
export function buyerColumns({ rating, text, pros, cons, tags, buyerName, photos, purchase }: Item) {
  const fingerprint = createHash("sha256")
    .update(JSON.stringify([rating, text, pros, cons, tags.toSorted()]))
    .digest("base64url");
  return { rating, text, pros, cons, tags, buyerName, photos, purchase: purchase ?? null, fingerprint };
}

export function messageOf({ reply, shop, product }: ReplyInContext): BuyerMessage {
  return messageAbout(reply, shop.marketplace, product);
}

export function messageAbout(
  item: Omit<BuyerMessage, "marketplace" | "card">,
  marketplace: MarketplaceName,
  product?: { title: string; card: string } | null,
): BuyerMessage {
  const { kind, rating, buyerName, text, pros, cons, tags, purchase } = item;
  return {
    kind,
    marketplace,
    product: item.product || (product?.title ?? ""),
    card: product?.card ?? "",
    rating,
    buyerName,
    text,
    pros,
    cons,
    tags,
    purchase,
  };
}
