// What is left of an answer once courtesy, and all that was true only for one buyer or one day, is taken out.

import { LRUCache } from "lru-cache";
import { hideContacts } from "../buyers/contacts.ts";
import { isFirstName, isOrdinaryWord } from "../buyers/first-names.ts";
import { plainSpelling } from "../buyers/name-spelling.ts";
import type { Asked } from "../facts/buyer-name.ts";
import { forAnyBuyer, shelfLifeDays, YES_OR_NO } from "../facts/fact.ts";
import { HANDLING_A_REMARK } from "../gates/rules/remarks.ts";
import { ASKING, REACTION, REMARK, WISH, withGoverning } from "../gates/vocabulary.ts";
import type { MessageKind } from "../marketplace.ts";
import { passagesOf } from "../replies/evidence.ts";
import { wording } from "../replies/quotes.ts";
import { contentLemma } from "../text/content-words.ts";
import { fold } from "../text/fold.ts";
import { readingsOf } from "../text/morphology.ts";
import { phrases } from "../text/phrases.ts";
import { is, isImperative, isPredicate, parse, type Words } from "../text/sentences.ts";
import { OWN_SIGN_OFF } from "../voice/signature.ts";

/** Marketplaces take no longer a reply. */
export const LONGEST_ANSWER = 5000;
/** A longer answer is cut at the end of a sentence. */
const LONGEST_SUBSTANCE = 700;

const ABOUT_REMARK = phrases(REMARK);
const RECOMMENDING = phrases(`${ASKING} ~ <INFN>`);
/** An order's or an article's number, also in groups: «48211907-0034». */
const LONG_NUMBER = /\d{6}|\d{3,}-\d{3,}-\d|(?:№|заказ\p{L}{0,2})\s*\d/iu;
const YEAR = /(?<!\d)20\d\d\s*(?:год|г\.)/;
const CAPITALISED = /\p{Lu}\p{Ll}{2,}/gu;

/** Whether a text has a contact, or a number that may be an order's. */
export const hasPrivateDetail = (text: string) => LONG_NUMBER.test(text) || hideContacts(text) !== text;

export const withoutPrivateDetails = (text: string) =>
  hideContacts(text).replace(/\d[\d-]{4,}\d/g, (run) => (LONG_NUMBER.test(run) ? "[…]" : run));

/** «Держите кнопку, пока не замигает» is not about stock. */
export function isDated(text: string): boolean {
  return (
    YEAR.test(text) ||
    shelfLifeDays({ question: "", answer: text.replace(/,\s*пока не (?=\p{L}+[тя](?!\p{L}))/gu, ", ") }) !== null
  );
}

/** In any case: «передали Ирине». */
function isName(word: string): boolean {
  const plain = plainSpelling(word);
  return isFirstName(plain) || (!isOrdinaryWord(plain) && readingsOf(word).some(({ known }) => known));
}

/** A name that the product has, or that stands in quotation marks, is not a person's. */
export function namesPerson(text: string, { buyerName, product }: Omit<Asked, "text">): boolean {
  const has = (source: string, word: string) => source !== "" && ` ${wording(source)} `.includes(` ${wording(word)} `);
  return [...text.matchAll(CAPITALISED)].some(
    ({ 0: word, index }) =>
      (isName(word) || has(buyerName, word)) && !/[«"“]/.test(text.charAt(index - 1)) && !has(product, word),
  );
}

const hasFigure = (words: Words) => words.some(({ text }) => /^\d/.test(text));
const isCourtesy = (words: Words) => REACTION.occursIn(words) || WISH.occursIn(words);

export const advises = (words: Words) => words.some(isImperative) || RECOMMENDING.occursIn(words);

/** Under a review, «передадим коллегам» and «заказ помялся в пути» say nothing that would help another buyer. */
function helpsAnother(clause: Words, sentence: Words): boolean {
  if (hasFigure(clause) || advises(clause)) return true;
  if (isCourtesy(sentence) || ABOUT_REMARK.occursIn(sentence) || HANDLING_A_REMARK.occursIn(sentence)) return false;
  return clause.some((word) => isPredicate(word) && !is(word, "VERB", "past"));
}

/** For which kinds of item a sentence is worth keeping. Sellers repeat their sentences, so each is read once. */
const worthKeeping = new LRUCache<string, MessageKind[]>({
  max: 20_000,
  memoMethod(text) {
    const passage = parse(text);
    const plain = passage.sentences.flatMap((sentence) =>
      sentence.clauses.filter((_, index) => !isCourtesy(withGoverning(sentence, index))),
    );
    const told = plain.filter((clause) => hasFigure(clause) || clause.some((word) => contentLemma(word.text)));
    // «Удачных покупок!» is a wish, though it has no verb.
    const isWish = told.flat().every((word) => is(word, "gent") && !isPredicate(word));
    if ((isWish && !YES_OR_NO.test(text)) || isDated(text) || hasPrivateDetail(text)) return [];
    const words = passage.sentences.flatMap((sentence) => sentence.words);
    return told.some((clause) => helpsAnother(clause, words)) ? ["question", "review"] : ["question"];
  },
});

function withoutSignOff(text: string): string {
  const folded = fold(text);
  const signOff = OWN_SIGN_OFF.exec(folded.text);
  return signOff ? folded.quote(0, signOff.index + 1) : text;
}

/** Sellers leave out the space after a full stop, and the stop in «арт. 300251652» ends nothing. */
export function sentencesOf(text: string): string[] {
  return passagesOf(text.replace(/(?<=\p{Ll}{2}[.!?])(?=\p{Lu})/gu, " ").replace(/(?<=арт|тел)\.\s*(?=[+\d])/giu, " "));
}

/** The sentences of an answer that could serve any buyer on any day. */
export function substanceOf(answer: string, asked: Asked & { kind: MessageKind }): string[] {
  // The answer to «когда появится?» goes stale whatever its words are.
  if (asked.kind === "question" && isDated(asked.text)) return [];
  let room = LONGEST_SUBSTANCE;
  return sentencesOf(forAnyBuyer(withoutSignOff(answer.slice(0, LONGEST_ANSWER)), asked)).filter((sentence) => {
    if (room < 0 || !worthKeeping.memo(sentence).includes(asked.kind) || namesPerson(sentence, asked)) return false;
    room -= sentence.length;
    return room >= 0;
  });
}
