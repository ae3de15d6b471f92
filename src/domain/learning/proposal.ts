import { uniq } from "es-toolkit";
import type { Fact } from "../facts/fact.ts";
import { checkReply } from "../gates/check-reply.ts";
import { sellerActionsIn } from "../gates/seller-actions.ts";
import { isSubordinate, withGoverning } from "../gates/vocabulary.ts";
import { type EntryKind, type NewEntry, type Scope, WHOLE_SHOP } from "../knowledge/entry.ts";
import { faultOf } from "../knowledge/faults.ts";
import type { MarketplaceName } from "../marketplace.ts";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import { parse } from "../text/sentences.ts";
import { timesAsked } from "./groups.ts";
import type { PastAnswer } from "./past-answer.ts";

export type ProposedKind = Exclude<EntryKind, "recommendation">;

/** An entry that no person has decided on yet. */
export interface Proposal extends Fact {
  kind: ProposedKind;
  topic: string | null;
  /** The seller's own sentences that it rests on. */
  quote: string;
  /** The products under which the seller said it. */
  productIds: string[];
  /** It does not depend on the product, so it may be widened past those. */
  general: boolean;
  asked: number;
  /** The item whose buyer's words `question` was made from, and when that was written. */
  replyId: number;
  saidAt: Date;
  sourceIds: number[];
  /** An earlier answer that says otherwise. */
  outdatedId: number | null;
}

export const MOST_SOURCES = 3;
/** It becomes an entry for each. */
export const MOST_PRODUCTS = 1000;
/** What was said under this many products may be true of the rest. */
const WIDE_FROM = 3;

/** The part of a proposal that comes from the answers that say it. */
export function restingOn(sample: PastAnswer, answers: readonly PastAnswer[]) {
  return {
    productIds: uniq(answers.flatMap(({ productId }) => productId ?? [])).slice(0, MOST_PRODUCTS),
    asked: timesAsked(answers),
    replyId: sample.id,
    saidAt: sample.writtenAt,
    sourceIds: uniq([sample.id, ...answers.map(({ id }) => id)]).slice(0, MOST_SOURCES),
  };
}

export type Catalogue = ReadonlyMap<string, { brand: string; category: string }>;

/** The narrowest of a category, a brand and the shop that has all its products, or null if it stays with those products. */
export function widened({ general, productIds }: Pick<Proposal, "general" | "productIds">, catalogue: Catalogue) {
  if (!general || (productIds.length > 0 && productIds.length < WIDE_FROM)) return null;
  for (const field of ["category", "brand"] as const) {
    const [name, ...others] = uniq(productIds.map((id) => catalogue.get(id)?.[field]));
    const shopHasMore = () => [...catalogue.values()].some((product) => product[field] && product[field] !== name);
    if (name && others.length === 0 && shopHasMore()) return { ...WHOLE_SHOP, [field]: name } as Scope;
  }
  return WHOLE_SHOP;
}

type Said = Pick<Proposal, "kind" | "topic" | "question" | "answer">;

export function entryOf({ kind, topic, question, answer }: Said, scope = WHOLE_SHOP): NewEntry {
  return { ...scope, kind, topic, question, answer, article: null };
}

/** «Деньги уже возвращены» was true for one buyer. As an action it would be told to all. */
function reportsDeed(text: string): boolean {
  return sellerActionsIn(parse(text)).some(({ time, clause, sentence }) => {
    const governing = withGoverning(sentence, clause[0]?.clause ?? 0);
    return time === "past" && !isSubordinate(clause) && governing.length === clause.length;
  });
}

export function mayBeProposed(said: Said, marketplace: MarketplaceName): boolean {
  return !faultOf(entryOf(said), marketplace) && !(said.kind === "action" && reportsDeed(said.answer));
}

/** Whether a text commits the seller to something. Only an owner may accept one, whatever a model calls it. */
export function isPromise(text: string, marketplace: MarketplaceName): boolean {
  const message: BuyerMessage = {
    ...{ kind: "review", marketplace, product: "", card: text, rating: null },
    ...{ buyerName: "", text: "", pros: "", cons: "", tags: [] },
  };
  return (
    checkReply({ reply: text, message, only: ["invented_action", "money_promise", "delivery_promise"] }).length > 0
  );
}
