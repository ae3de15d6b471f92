import { uniqBy } from "es-toolkit";
import { checkReply } from "../gates/check-reply.ts";
import { articlesIn } from "../gates/rules/exact.ts";
import type { MarketplaceName } from "../marketplace.ts";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import type { Finding } from "../replies/reasons.ts";
import { ratingTemplate } from "../replies/templates.ts";
import { SAMPLE_BUYER, sampleReviews } from "./samples.ts";
import { addressed } from "./templates.ts";
import { STARS } from "./voice.ts";

// A seller's fixed wording goes out many times, so it meets the gates when it is saved, in each kind of reply that it
// will be part of.

export const APOLOGY = "Здравствуйте! Нам очень жаль, что так получилось.";
export const STANDARD_RETURN = "Вы можете оформить возврат в личном кабинете.";

/** A number of days, which is the only claim in a return wording that is accepted on the seller's word. */
const DAYS = /\d+(?:-?\p{L}{1,2})? (?:календарных |рабочих )?(?:дн|ден|сут)\p{L}+/giu;

const distinct = (findings: Finding[]) => uniqBy(findings, ({ kind, quote }) => `${kind} ${quote}`);

function bareRating(marketplace: MarketplaceName, rating: number): BuyerMessage {
  return { ...sampleReviews(marketplace).praise, product: "", text: "", rating };
}

/** Runs the gates on a signature. It may contain the name of the shop or of its brand, even if that reads as a claim. */
export function checkSignature(
  signature: string,
  shop: { name: string; marketplace: MarketplaceName },
  brand = "",
): Finding[] {
  const replies: [BuyerMessage, string][] = [
    ...STARS.map((stars): [BuyerMessage, string] => [
      bareRating(shop.marketplace, stars),
      ratingTemplate(stars, null, 0),
    ]),
    [sampleReviews(shop.marketplace).complaint, `${APOLOGY} ${STANDARD_RETURN}`],
  ];
  return distinct(
    replies.flatMap(([message, body]) =>
      checkReply({ reply: `${body}\n${signature}`, message, facts: [shop.name, brand, ...articlesIn(signature)] }),
    ),
  );
}

export function checkReturnWording(wording: string, marketplace: MarketplaceName): Finding[] {
  const message = sampleReviews(marketplace).complaint;
  return checkReply({ reply: `${APOLOGY} ${wording}`, message, facts: wording.match(DAYS) ?? [] });
}

export function checkTemplate(wording: string, stars: number, marketplace: MarketplaceName): Finding[] {
  const message = bareRating(marketplace, stars);
  return distinct(
    [SAMPLE_BUYER, null].flatMap((name) =>
      checkReply({ reply: addressed(wording, name), message, facts: articlesIn(wording) }),
    ),
  );
}
