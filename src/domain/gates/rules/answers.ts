// An answer comes from the card or a fact. Anything else should have been the no-data marker, so the seller is asked.
import { phrases } from "../../text/phrases.ts";
import { quantitiesIn } from "../../text/quantities.ts";
import { type Span, spanOf, type Word, type Words } from "../../text/sentences.ts";
import { factualWords, isRetelling, isUnasserted } from "../assertions.ts";
import { dodgesIn, markersIn } from "../no-data.ts";
import type { Rule, Subject } from "../rule.ts";
import { areRelated } from "../source.ts";
import { isNegative } from "../vocabulary.ts";
import { inventionsIn } from "./claims.ts";

const GREETING = phrases(
  "здравствуйте|привет|приветствовать, добрый день|вечер|утро, с уважение, приятный|удачный|хороший покупка|день",
);
/** A conclusion drawn from what was just said needs no words of the card. */
const CONCLUSION = phrases("поэтому|значит|чтобы, так что, то есть");
const VERDICT = phrases("=да|=нет|можно|нельзя|подойти|подходить|=есть");

interface Statement {
  clause: Words;
  /** Words and figures of the clause that the card has. */
  grounded: number;
  ungrounded: Word[];
}

function statementsOf({ reply, card, product, message }: Subject): Statement[] {
  const name = message.buyerName.toLowerCase();
  return reply.sentences.flatMap((sentence) =>
    sentence.clauses
      .filter((_, index) => !isUnasserted(sentence, index) && !isRetelling(sentence, index))
      .filter((clause) => !GREETING.occursIn(clause))
      .filter(
        (clause) =>
          !(clause.length === 1 && (GREETING.occursIn(sentence.words) || name.includes(clause[0]?.text ?? ""))),
      )
      .map((clause) => {
        const facts = factualWords(clause);
        const ungrounded = facts.filter((word) => !card.mentions(word));
        // Naming the product proves nothing, but the rest of its name («стеклянный») does.
        const head = product.sentences[0]?.words.find((word) => word.readings[0]?.tags.has("NOUN"));
        const known = facts.filter((word) => card.mentions(word) && !(head && areRelated(head, word)));
        return { clause, ungrounded, grounded: known.length + quantitiesIn(clause).filter(card.gives).length };
      }),
  );
}

function ungroundedStatements(subject: Subject): Span[] {
  const { buyer, card } = subject;
  const statements = statementsOf(subject);
  if (statements.some(({ grounded }) => grounded > 0)) {
    return statements
      .filter(({ clause, grounded, ungrounded }) => {
        if (isNegative(clause) || CONCLUSION.occursIn(clause)) return false;
        const asked = ungrounded.filter(buyer.mentions).length;
        return grounded === 0 ? ungrounded.length + asked >= 2 : asked > grounded && ungrounded.length > 2 * grounded;
      })
      .map(({ clause }) => spanOf(clause));
  }

  const telling = statements.filter(({ ungrounded }) => ungrounded.length > 0);
  if (telling.length > 0) return telling.map(({ clause }) => spanOf(clause));
  // A bare «да, можно» asserts whatever was asked.
  const asked = factualWords(buyer.sentences.flatMap(({ words }) => words));
  if (asked.filter(card.mentions).length > asked.length / 2) return [];
  const verdicts = statements.filter(({ clause }) => VERDICT.occursIn(clause));
  return (verdicts.length > 0 ? verdicts : statements).map(({ clause }) => spanOf(clause));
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
