// Which of the seller's knowledge a reply may draw on.

import { sortBy } from "es-toolkit";
import { earlierBuyerWords } from "../chats/context.ts";
import { articlesIn } from "../gates/rules/exact.ts";
import { PROFILES } from "../marketplace.ts";
import { type BuyerMessage, buyerWords } from "../replies/buyer-message.ts";
import type { Classification, Topic } from "../replies/classification.ts";
import { isPraise } from "../replies/draft.ts";
import type { Flag } from "../replies/reasons.ts";
import { type Clash, clashesAmong, isKnown } from "./conflicts.ts";
import { breadthOf, type Entry, type EntryKind } from "./entry.ts";
import { forBuyersOn } from "./placed.ts";
import { isTopic } from "./topics.ts";

/** The knowledge's share of a prompt, which keeps a draft's cost flat however much a shop gathers. */
export const IN_PROMPT = { entries: 24, characters: 4000, actions: 6 };

export interface Need {
  kinds: readonly EntryKind[];
  words: string;
  /** Null when they are not known, which rules no entry out. */
  topics: readonly Topic[] | null;
}

/** Finds a product's candidates, the likeliest first. */
export type Knowledge = (need: Need) => Promise<readonly Entry[]>;

export const NO_KNOWLEDGE: Knowledge = async () => [];

export const reportsHarm = (flags: readonly Flag[]) => flags.some(({ kind }) => kind === "health");

/** `flags` are those of the buyer's message. `thanksOnly` is for a reply that is written without the card. */
export function needOf(
  message: BuyerMessage,
  classification: Classification | null,
  flags: readonly Flag[],
  thanksOnly = false,
): Need {
  // Under a review that reports harm, a fact such as a dose reads as advice to go on using the product.
  const underHarm: EntryKind[] = message.kind === "review" ? ["action"] : ["fact", "action"];
  const kinds: EntryKind[] = thanksOnly ? [] : reportsHarm(flags) ? underHarm : ["fact", "action", "advice"];
  if (isPraise(message, classification) && flags.length === 0) kinds.push("recommendation");
  const topics = message.kind === "review" && classification ? classification.topics : null;
  // «А теперь что делать?» names its subject only in the messages before it.
  return { kinds, words: [buyerWords(message), ...earlierBuyerWords(message).slice(-2)].join("\n"), topics };
}

function suits(entry: Entry, { topics }: Need, { kind, marketplace }: BuyerMessage): boolean {
  // An action is a promise, so it is held to the topic that it was declared for. For advice the topic is only a hint.
  if (entry.kind === "action" && topics && isTopic(entry.topic) && !topics.includes(entry.topic)) return false;
  return kind === "review" || PROFILES[marketplace].answersMayRecommend || articlesIn(entry.answer).length === 0;
}

export interface Offer {
  entries: Entry[];
  /** The card, less the passages that an entry contradicts. */
  card: string;
  /** Those that nobody has been shown yet. */
  clashes: Clash[];
}

/** Neither side of a clash is used. */
export function withoutClashes({ entries, card, clashes }: Offer, found: readonly Clash[]): Offer {
  const sides = found.flatMap(({ entry, against }) => [entry, against]);
  return {
    entries: entries.filter((entry) => !sides.includes(entry)),
    card: sides.reduce<string>((rest, side) => (typeof side === "string" ? rest.replaceAll(side, "") : rest), card),
    clashes: [...clashes, ...found],
  };
}

/**
 * Once a person has confirmed both sides of a clash, the one about fewer products wins, and of two equals neither does.
 * A card ranks below its own entry.
 */
function afterKnownClashes(candidates: readonly Entry[], card: string): Offer {
  const passagesAgainst = ({ conflicts }: Entry) =>
    conflicts.flatMap((known) => ("passage" in known && card.includes(known.passage) ? known.passage : []));
  const inUse = candidates.filter(({ doubted }) => !doubted);
  const gaveWay = (entry: Entry) =>
    (breadthOf(entry) > 0 && passagesAgainst(entry).length > 0) ||
    inUse.some((against) => breadthOf(against) <= breadthOf(entry) && isKnown({ entry, against }));
  const hidden = candidates.filter((entry) => entry.doubted || breadthOf(entry) === 0).flatMap(passagesAgainst);
  return {
    entries: inUse.filter((entry) => entry.conflicts.length === 0 || !gaveWay(entry)),
    card: hidden.reduce((rest, passage) => rest.replaceAll(passage, ""), card),
    clashes: [],
  };
}

/** Actions go first, since they seldom share a word with the complaint that they answer. */
function withinShare(entries: readonly Entry[]): Entry[] {
  const actions = entries.filter(({ kind }) => kind === "action").slice(0, IN_PROMPT.actions);
  let room = IN_PROMPT.characters;
  const kept = [...actions, ...entries.filter(({ kind }) => kind !== "action")].filter(({ question, answer }) => {
    const size = question.length + answer.length;
    if (size > room) return false;
    room -= size;
    return true;
  });
  return kept.slice(0, IN_PROMPT.entries);
}

/** The candidates that may be used for this message and fit in a prompt. */
export function offerOf(candidates: readonly Entry[], need: Need, message: BuyerMessage): Offer {
  const suitable = candidates
    .filter((entry) => suits(entry, need, message))
    .map((entry) => forBuyersOn(message.marketplace, entry));
  const known = afterKnownClashes(suitable, message.card);
  const found = clashesAmong(known.entries, { ...message, card: known.card }).filter((clash) => !isKnown(clash));
  const offer = withoutClashes(known, found);
  return { ...offer, entries: withinShare(offer.entries) };
}

/** One recommendation for a reply, of those about the fewest products. `variant` takes them in turn. */
export function recommendationAmong(entries: readonly Entry[], variant: number): Entry[] {
  const all = sortBy(
    entries.filter(({ kind }) => kind === "recommendation"),
    [breadthOf, "id"],
  );
  const nearest = all.filter((entry) => all[0] && breadthOf(entry) === breadthOf(all[0]));
  return nearest.slice(variant % nearest.length).slice(0, 1);
}
