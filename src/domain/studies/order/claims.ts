// Cuts an answer into clauses, and works out which offers and fields each one speaks of.
import { phrases } from "../../text/phrases.ts";
import { type Quantity, quantitiesIn } from "../../text/quantities.ts";
import { is, type Word, type Words } from "../../text/sentences.ts";
import type { CardFacts } from "./card-facts.ts";
import { isSetAside } from "./choice.ts";
import { OFFER_NOUN } from "./mentions.ts";
import type { Statement } from "./statements.ts";

export interface Claim {
  /** Without the offers' names. */
  words: Words;
  quote: string;
  /** The offers that it may be about. Doubtful ones are included, so that a correct answer is not flagged. */
  about: string[];
  fields: string[];
  quantities: Quantity[];
  /** It says that something isn't known. */
  isLacking: boolean;
}

const LACK = phrases(`
  неизвест*|неясн*|недостаточно|уточн*|unknown, не указать|указывать|известный|хватать|хватить|привести|сообщить|знать
  не заявить|раскрыть|заполнить|=сказано, нет|без|отсутств* & =данных|=данные|информация|сведение, not specified|stated
`);
const OTHERS = phrases("против|чем|остальной|другой|прочий|конкурент*|оба|vs|than, у =всех, тогда как");
const SMALL_WORDS = ["PREP", "CONJ", "PRCL", "NPRO"];

export function claimsIn(statements: readonly Statement[], cards: CardFacts, chosen: string | null): Claim[] {
  const everyone = cards.facts.filter(({ field }) => field === null).map(({ offer }) => offer);
  const isFiller = (word: Word) =>
    cards.isLabel(word) || OFFER_NOUN.has(word) || SMALL_WORDS.some((tag) => is(word, tag));
  let lastNamed: string[] = [];

  return statements.flatMap((statement) => {
    const { mentions, part } = statement;
    let about = chosen ? [chosen, ...lastNamed] : lastNamed.length > 0 ? lastNamed : everyone;
    const clauses = statement.clauses.map((clause) => {
      const here = mentions.filter(({ words: [first] }) => first && clause.includes(first));
      const words = clause.filter((word) => !mentions.some((mention) => mention.words.includes(word)));
      const named = here.flatMap(({ offer }) => offer ?? everyone);
      if (here.length > 0) {
        const takesOver = here.some((mention) => !isSetAside(mention, statement)) && !OTHERS.occursIn(words);
        about = takesOver ? named : [...about, ...named];
        lastNamed = named;
      } else if (OTHERS.occursIn(words)) about = everyone;
      return { clause, words, about, isBare: words.every(isFiller), saysLack: LACK.occursIn(words) };
    });

    return clauses.map(({ clause, words, about, isBare, saysLack }, index) => {
      // A bare name of a field takes its sense from beside it: «Гарантия: неизвестно», «не указаны вес, гарантия».
      const after = isBare ? clauses.slice(index).find((other) => !other.isBare) : undefined;
      const before = isBare ? clauses.slice(0, index).findLast((other) => !other.isBare) : undefined;
      const quantities = quantitiesIn(words);
      const isListed = part === "lacking" && quantities.length === 0;
      const getsValue = after !== undefined && quantitiesIn(after.words).length > 0;
      const isLacking = isListed || saysLack || Boolean(after?.saysLack || (before?.saysLack && !getsValue));
      const quote = statement.quote([...clause, ...(after?.clause ?? [])]);
      return { words, quote, about, fields: cards.fieldsIn(words), quantities, isLacking };
    });
  });
}
