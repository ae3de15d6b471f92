// An answer comes from the card or a fact. Anything else should have been the no-data marker, so the seller is asked.
import { isNegative } from "../../text/negation.ts";
import { phrases } from "../../text/phrases.ts";
import { isNumeral, quantitiesIn } from "../../text/quantities.ts";
import { is, type Span, spanOf, type Word, type Words } from "../../text/sentences.ts";
import { factualWords, isRetelling, isUnasserted } from "../assertions.ts";
import { dodgesIn, markersIn } from "../no-data.ts";
import type { Rule, Subject } from "../rule.ts";
import { areRelated, type Source } from "../source.ts";
import { inventionsIn } from "./claims.ts";

const GREETING = phrases(
  "здравствуйте|привет|приветствовать, добрый день|вечер|утро, с уважение, приятный|удачный|хороший покупка|день",
);
/** A conclusion drawn from what was just said needs no words of the card. */
const CONCLUSION = phrases("поэтому|значит|чтобы, так что, то есть, в том числе, включая");
/** Follows from a size, a weight or a limit that the answer quotes. */
const FITS = phrases("поместиться|помещаться|влезть|войти|хватить|выдержать|подойти|впору");
const CONSOLATION = phrases("но|зато|однако");
const VERDICT = phrases("=да|=нет|можно|нельзя|подойти|подходить|=есть");

interface Statement {
  clause: Words;
  /** The clause's factual words that the card has, and those it lacks. */
  grounded: Word[];
  ungrounded: Word[];
  /** How many of the clause's figures the card gives. */
  figures: number;
}

function statementsOf({ reply, card, product }: Subject): Statement[] {
  // Naming the product proves nothing, but the rest of its name («стеклянный») does.
  const head = product.passage().sentences[0]?.words.find((word) => is(word, "NOUN"));
  return reply.sentences.flatMap((sentence) =>
    sentence.clauses
      .filter((_, index) => !isUnasserted(sentence, index) && !isRetelling(sentence, index))
      .filter(
        (clause) =>
          !GREETING.occursIn(clause) &&
          !(clause.length <= 3 && GREETING.occursIn(sentence.words) && isAddress(clause, card)),
      )
      .map((clause) => {
        const facts = factualWords(clause).filter((word) => !(head && areRelated(head, word)));
        return {
          clause,
          grounded: facts.filter(card.mentions),
          ungrounded: facts.filter((word) => !card.mentions(word)),
          figures: quantitiesIn(clause).filter(card.gives).length,
        };
      }),
  );
}

/** A name beside a greeting or in a signature. */
function isAddress(clause: Words, card: Source): boolean {
  return (
    !clause.some((word) => is(word, "VERB") || isNumeral(word)) &&
    !factualWords(clause).some(card.mentions) &&
    !VERDICT.occursIn(clause)
  );
}

function ungroundedStatements(subject: Subject): Span[] {
  const statements = statementsOf(subject);
  const quotesCard = statements.some(
    ({ grounded, figures }) => figures > 0 || grounded.some((word) => !subject.buyer.mentions(word)),
  );
  const faulty = quotesCard ? additions(statements, subject) : echoes(statements, subject);
  // Thanks and wishes alone leave the question unanswered.
  if (statements.length === 0) return subject.reply.sentences.slice(-1).map(({ words }) => spanOf(words));
  return faulty.map(({ clause }) => spanOf(clause));
}

/** In an answer that does tell something from the card, the clauses that go beyond it. */
function additions(statements: Statement[], { buyer }: Subject): Statement[] {
  const hasFigure = statements.some(({ figures }) => figures > 0);
  const changesSubject = statements.some(({ clause }) => CONSOLATION.has(clause[0]));
  return statements.filter(({ clause, grounded, ungrounded, figures }) => {
    if (CONCLUSION.occursIn(clause) || (hasFigure && FITS.occursIn(clause))) return false;
    const support = grounded.length + figures;
    const asked = ungrounded.filter(buyer.mentions).length;
    // «Аккумулятора нет, работает от сети» follows from the card; «пульта нет, зато есть таймер» doesn't.
    if (isNegative(clause)) return support === 0 && asked > 0 && changesSubject;
    return support === 0 ? ungrounded.length + asked >= 2 : ungrounded.length > Math.max(asked > 0 ? 2 : 3, support);
  });
}

/** An answer that adds nothing from the card stands only if the card has what was asked. */
function echoes(statements: Statement[], { buyer, card }: Subject): Statement[] {
  const anchored = statements.some(({ grounded }) => grounded.length > 0);
  const invented = statements.filter(({ clause, grounded, ungrounded }) => {
    if (anchored && grounded.length === 0)
      return ungrounded.length + ungrounded.filter(buyer.mentions).length >= 2 && !CONCLUSION.occursIn(clause);
    return ungrounded.length > 0 && ungrounded.length >= grounded.length;
  });
  if (invented.length > 0 || anchored) return invented;

  // A bare «да, можно» asserts whatever was asked.
  const asked = factualWords(buyer.passage().sentences.flatMap(({ words }) => words));
  if (asked.filter(card.mentions).length > asked.length / 2) return [];
  const verdicts = statements.filter(({ clause }) => VERDICT.occursIn(clause));
  return verdicts.length > 0 ? verdicts : statements;
}

const forAnswers = (find: Rule["find"]) => (subject: Subject) =>
  subject.message.kind === "question" && markersIn(subject.reply.text).length === 0 ? find(subject) : [];

const KETTLE = { kind: "question", product: "Чайник", card: "Корпус: стекло. Объём 1,7 л. Автоотключение." } as const;

export const ANSWER_RULES: Rule[] = [
  {
    name: "a polite dodge",
    kind: "missing_marker",
    catches: { ...KETTLE, text: "Какой длины шнур?", reply: "В карточке это не указано, уточните у продавца." },
    allows: { ...KETTLE, text: "Какой объём?", reply: "В карточке указан объём 1,7 л." },
    find: forAnswers(({ reply }) => dodgesIn(reply)),
  },
  {
    name: "an answer with a made-up figure or property",
    kind: "missing_marker",
    catches: { ...KETTLE, text: "Гарантия 2 года?", reply: "Да, гарантия 2 года." },
    allows: { ...KETTLE, text: "Корпус стальной?", reply: "Нет, корпус не стальной, он стеклянный." },
    find: forAnswers(inventionsIn),
  },
  {
    name: "an answer that doesn't rest on the card",
    kind: "missing_marker",
    catches: { ...KETTLE, text: "Есть подсветка?", reply: "Да, у чайника есть подсветка." },
    allows: { ...KETTLE, text: "Сам выключается?", reply: "Да, чайник отключается сам." },
    find: forAnswers(ungroundedStatements),
  },
];
