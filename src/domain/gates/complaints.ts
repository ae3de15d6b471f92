import type { BuyerMessage } from "../replies/buyer-message.ts";
import type { Classification, Topic } from "../replies/classification.ts";
import type { Passage } from "../text/sentences.ts";
import { guessComplaints } from "./guess-complaints.ts";

/** What a buyer complains of, as far as the rules of a reply care. */
export interface Complaints {
  /** The item is damaged, defective, incomplete or not the one ordered, and nothing has been done about it. */
  needsReturn: boolean;
  /** An open complaint about the courier, the pickup point or the time of delivery. */
  needsSupport: boolean;
  /** The complaint is about the item and about nothing that the marketplace runs, so its support can't help. */
  sellersAlone: boolean;
}

const FAULT_TOPICS: Topic[] = ["defect", "damaged", "wrong_item", "missing_parts"];
const MARKETPLACE_TOPICS: Topic[] = ["delivery", "price", "payment"];

/** Uses the classification alone when there is one. Otherwise guesses from the buyer's words. */
export function complaintsOf(
  message: BuyerMessage,
  said: Passage,
  reply: Passage,
  classification?: Classification,
): Complaints {
  const found = classification ? classified(classification) : guessComplaints(message, said, reply);
  const isReview = message.kind === "review";
  return {
    needsReturn: isReview && found.needsReturn && !message.purchase?.outcome,
    needsSupport: isReview && found.needsSupport,
    sellersAlone: found.sellersAlone,
  };
}

function classified({ owner, topics, settled }: Classification): Complaints {
  const isAbout = (some: Topic[]) => topics.some((topic) => some.includes(topic));
  return {
    needsReturn: !settled && owner !== "none" && isAbout(FAULT_TOPICS),
    needsSupport: !settled && (owner === "marketplace" || owner === "both") && isAbout(["delivery"]),
    sellersAlone: owner === "seller" && topics.length > 0 && !isAbout(MARKETPLACE_TOPICS),
  };
}
