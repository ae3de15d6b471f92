import type { MarketplaceName } from "../marketplace.ts";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import { APOLOGY, STANDARD_RETURN } from "./check-wording.ts";
import { signed } from "./signature.ts";
import { signedTemplate } from "./templates.ts";
import type { VoiceSettings } from "./voice.ts";

export const SAMPLE_BUYER = "Анна";

// Replies that show a setting as buyers would read it.
export const signatureSample = (voice: VoiceSettings) => signedTemplate(voice, 5, SAMPLE_BUYER);
export const returnSample = (voice: VoiceSettings) =>
  signed(`${APOLOGY} ${voice.returnWording || STANDARD_RETURN}`, voice);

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
