import type { MarketplaceName } from "../marketplace.ts";
import type { BuyerMessage } from "../replies/buyer-message.ts";

export const SAMPLE_BUYER = "Анна";

/** Made-up reviews on which a voice is tried. They never change, so two tries differ only by the settings. */
export function sampleReviews(marketplace: MarketplaceName): Record<"praise" | "complaint", BuyerMessage> {
  const review = (rating: number, text: string): BuyerMessage => ({
    kind: "review",
    marketplace,
    product: "",
    card: "",
    rating,
    buyerName: SAMPLE_BUYER,
    text,
    pros: "",
    cons: "",
    tags: [],
  });
  return {
    praise: review(5, "Всё понравилось, выглядит даже лучше, чем на фото. Спасибо!"),
    complaint: review(2, "Товар пришёл с браком, очень обидно."),
  };
}
