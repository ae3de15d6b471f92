// Code's check of what a model made of a group. Nothing passes that the seller has not said.

import { isSubset } from "es-toolkit";
import { groundsIn } from "../facts/fact.ts";
import type { MarketplaceName } from "../marketplace.ts";
import type { Worded } from "../prompts/learn.ts";
import { evidenceFinder, qualifiersIn } from "../replies/evidence.ts";
import { isQuotedFrom, wording } from "../replies/quotes.ts";
import { countShared } from "../text/content-words.ts";
import { quantitiesIn, sameQuantity } from "../text/quantities.ts";
import { parse } from "../text/sentences.ts";
import { oneLine } from "../text/shorten.ts";
import { storable } from "../text/storable.ts";
import { gistOf } from "./gist.ts";
import type { Group } from "./groups.ts";
import type { PastAnswer } from "./past-answer.ts";
import { isPromise, mayBeProposed, type Proposal, restingOn } from "./proposal.ts";
import { hasPrivateDetail, isDated, namesPerson } from "./substance.ts";

const MOST_PER_GROUP = 2;
const LONGEST_QUESTION = 150;
const LONGEST_TEXT = 1000;

const quantitiesOf = (text: string) => parse(text).sentences.flatMap(({ words }) => quantitiesIn(words));

/** In digits or in words, and with the same unit. */
function hasFiguresOf(text: string, source: string): boolean {
  const given = quantitiesOf(source);
  return (
    isSubset(gistOf(source).figures, gistOf(text).figures) &&
    quantitiesOf(text).every((figure) => given.some((other) => sameQuantity(figure, other)))
  );
}

/** The whole sentences of an answer that a quote stands in. */
function sentencesWith(quote: string, { answer }: PastAnswer): string | undefined {
  const sentences = answer.split("\n");
  const found = evidenceFinder(sentences, (sentence) => sentence)(quote);
  return found && sentences.filter((sentence) => found.sources.includes(sentence)).join(" ");
}

/** Whether a wording keeps the quote's words in their order, and leaves out none that is a figure, a denial or a condition. */
function isFaithful(text: string, quote: string): boolean {
  const [worded, said] = [gistOf(text), gistOf(quote)];
  return (
    worded.roots.size > 0 &&
    [...said.roots].filter((root) => worded.roots.has(root)).join() === [...worded.roots].join() &&
    worded.figures.join() === said.figures.join() &&
    worded.denies === said.denies &&
    qualifiersIn(wording(text)) === qualifiersIn(wording(quote))
  );
}

/** A question may only say what was asked. Beside a bare «да» it would otherwise be the model's own claim. */
function wasAsked(question: string, { product, question: asked, answer }: PastAnswer, strictly: boolean): boolean {
  const source = strictly ? `${product}\n${asked}` : `${product}\n${asked}\n${answer}`;
  const { roots, denies } = gistOf(question);
  const shared = countShared(roots, gistOf(source).roots);
  if (shared === 0 || !hasFiguresOf(question, source)) return false;
  if (!strictly) return shared >= roots.size / 2;
  return shared === roots.size && denies === gistOf(asked).denies;
}

function proposalOf(worded: Worded, { shown, answers, outdated }: Group, marketplace: MarketplaceName) {
  const place = shown.findIndex(({ sample }) => sentencesWith(worded.quote, sample));
  const { sample, answers: same = [] } = shown[place] ?? {};
  const quote = sample && sentencesWith(worded.quote, sample);
  // Where answers disagree, only the newest counts.
  if (!sample || !quote || (place > 0 && worded.outdated.length > 0)) return undefined;
  const text = oneLine(storable(worded.text), LONGEST_TEXT).trim();
  if (!hasFiguresOf(text, sample.answer)) return undefined;

  const kind = isPromise(quote, marketplace) ? "action" : worded.kind;
  // An action is placed in replies word for word, so it stays as the seller worded it.
  const answer = kind !== "action" && isFaithful(text, quote) ? text : quote;
  const needsQuestion = sample.kind === "question" && gistOf(answer).needsQuestion;
  const given = oneLine(storable(worded.question), LONGEST_QUESTION).trim();
  const isFit = wasAsked(given, sample, needsQuestion) && !hasPrivateDetail(given) && !isDated(given);
  const question = isFit && !namesPerson(given, sample) ? given : "";
  if ((needsQuestion && question === "") || namesPerson(answer, sample) || hasPrivateDetail(answer)) return undefined;
  // After a «да» the question is evidence too, so a figure that only the buyer named must not stand in it.
  if (!groundsIn([{ question, answer }]).every((ground) => hasFiguresOf(ground, sample.answer))) return undefined;

  const saying = same.filter((past) => past.answer === sample.answer || isQuotedFrom(quote, past.answer));
  const about = restingOn(sample, saying);
  if (about.productIds.length === 0 && !worded.general) return undefined;
  const products = new Set(saying.map(({ productId }) => productId));
  const earlier = outdated[0] ?? shown.find((_, at) => at > place && worded.outdated.includes(at + 1))?.sample;
  const proposal: Proposal = {
    ...about,
    asked: answers.filter(({ productId, praise }) => products.has(productId) && !praise).length,
    ...{ kind, question, answer, quote, general: worded.general, outdatedId: earlier?.id ?? null },
    topic: sample.kind === "review" && worded.topic !== "none" ? worded.topic : null,
  };
  return mayBeProposed(proposal, marketplace) ? proposal : undefined;
}

/** The proposals that stand, of those that a model worded for these groups. */
export function vetted(entries: readonly Worded[], groups: readonly Group[], marketplace: MarketplaceName): Proposal[] {
  return groups.flatMap((group, index) =>
    entries
      .filter(({ n }) => n === index + 1)
      .slice(0, MOST_PER_GROUP)
      .flatMap((worded) => proposalOf(worded, group, marketplace) ?? []),
  );
}
