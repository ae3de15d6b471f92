import { earlierBuyerWords } from "../chats/context.ts";
import { type BuyerMessage, buyerWords } from "../replies/buyer-message.ts";
import type { Classification } from "../replies/classification.ts";
import { purchaseWords } from "../replies/purchase.ts";
import type { Finding, FindingKind } from "../replies/reasons.ts";
import { mergeOverlaps, parse, type Span } from "../text/sentences.ts";
import { complaintsOf } from "./complaints.ts";
import { NO_SPAN, type Subject } from "./rule.ts";
import { RULES } from "./rules/index.ts";
import { sellerActionsIn } from "./seller-actions.ts";
import { sourceOf } from "./source.ts";

export interface ReplyUnderCheck {
  reply: string;
  message: BuyerMessage;
  /** Facts that the seller has confirmed. They ground a reply as the card does. */
  facts?: readonly string[];
  /** Without it, the buyer's own words decide what the review is about. */
  classification?: Classification;
  /** The only name that the reply may greet by, or null for none. When absent, the message's own name decides. */
  greetingName?: string | null;
  /** The answer can go out only after a second reading and the model's check. */
  readByModels?: boolean;
  /** The reply gives the seller's own advice or action, which may stand in place of a return. */
  remedied?: boolean;
  /** Runs only the rules of these kinds. */
  only?: readonly FindingKind[];
}

/** No marketplace takes more, so a longer reply fails whatever the rest of it says. */
const LONGEST_REPLY = 5000;

/** Runs every rule gate. An empty list is a pass. */
export function checkReply(input: ReplyUnderCheck): Finding[] {
  const subject = subjectOf(input);
  const spansByKind = new Map<FindingKind, Span[]>();
  for (const rule of RULES) {
    if (rule.publicOnly && input.message.chat) continue;
    if ((rule.guesses && input.readByModels) || input.only?.includes(rule.kind) === false) continue;
    spansByKind.set(rule.kind, (spansByKind.get(rule.kind) ?? []).concat(rule.find(subject)));
  }
  return [...spansByKind].flatMap(([kind, spans]) => {
    // Several rules often object to the same words, and a person needs to read them once.
    const quotes = mergeOverlaps(spans).map(({ start, end }) =>
      start === NO_SPAN.start ? "" : subject.reply.quote(start, end),
    );
    return [...new Set(quotes)].map((quote) => ({ kind, quote }));
  });
}

export function subjectOf(input: ReplyUnderCheck): Subject {
  const { reply, message, facts = [], classification, greetingName, remedied } = input;
  const parsed = parse(reply.slice(0, LONGEST_REPLY));
  const buyer = sourceOf(buyerWords(message));
  const complaints = complaintsOf(message, buyer.passage(), parsed, classification);
  // A question's figures are compared with the card, so those of earlier ones must not be mixed in.
  const earlier = message.kind === "review" ? earlierBuyerWords(message) : [];
  const known = [purchaseWords(message.purchase), ...earlier].filter(Boolean);
  return {
    raw: reply,
    reply: parsed,
    message,
    sellerActions: sellerActionsIn(parsed),
    card: sourceOf([message.product, message.card, ...facts, ...(message.chat?.order ?? [])].join("\n")),
    product: sourceOf(message.product),
    buyer: known.length > 0 ? sourceOf([buyerWords(message), ...known].join("\n")) : buyer,
    greetingName,
    complaints,
    remedied,
  };
}
