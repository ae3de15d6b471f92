// Sets a question and its answer against the card: what was asked, what was said, and how much of each the card has.
import { fold } from "../text/fold.ts";
import { phrases } from "../text/phrases.ts";
import { bareUnitsIn, isNumeral, type Quantity, quantitiesIn, sameQuantity } from "../text/quantities.ts";
import { is, type Sentence, type Word, type Words } from "../text/sentences.ts";
import { factualWords, isRetelling, isUnasserted, isVerblessWish } from "./assertions.ts";
import type { Subject } from "./rule.ts";
import { areRelated } from "./source.ts";
import { shareRoot, shareTopic } from "./topics.ts";

export interface Statement {
  clause: Words;
  sentence: Sentence;
  /** The clause's factual words that the card has, and those it lacks. */
  grounded: Word[];
  ungrounded: Word[];
  /** How many of the clause's figures the card gives. */
  figures: number;
}

interface Exchange {
  /** The clauses of the answer that assert something. */
  statements: Statement[];
  /** Whether the answer takes from the card something that the question didn't hold. */
  citesCard: boolean;
  /** Whether the card speaks, in whatever words, of what the question is about. */
  cardTouchesQuestion: boolean;
  /** Whether the answer has words akin to the card's by root or topic, and so may be a loose paraphrase of it. */
  resemblesCard: boolean;
  /** The figures of the card that the answer repeats. */
  citedFigures: Quantity[];
  /** The factual words of the question, and those of them that the card lacks. */
  asked: Word[];
  unknown: Word[];
  /** Whether the question asks what, where or how much, rather than for a yes or no. */
  isOpen: boolean;
  /** Whether several lines of a card may answer it at once, as with size or make-up. */
  isBroad: boolean;
}

const COURTESY = phrases(`
  здравствуйте|привет|приветствовать|спасибо|благодарить|уважаемый, добрый день|вечер|утро, с уважение
  с удовольствие, на здоровье, ждать ~ заказ|вы, =будем рад|рады
`);
const OPEN = phrases("какой|каков|сколько|где|куда|откуда|когда|чем|чей|что|чего|как");
const INDEFINITE = phrases("какой|где|куда|когда|что|как нибудь|то|либо");
/** Opens a clause that only sets the scene: «выключится, когда закипит?». */
const SETTING = phrases("когда|если|чтобы|пока");
const GENERIC_NOUN = phrases("плита|печь|панель|шкаф|машинка|стирка|покрытие|ткань|основа|система|связь|соединение");
const BROAD = phrases(`
  размер|габарит*|длина|ширина|состав|материал|характеристика|параметр|комплект*|ухаживать|уход|отличаться|рассказать|или|=много|найти|купить|заказать, из что|чего
  что за, как ~ <INFN>, чем ~ <INFN>
`);

/** Enough to take «съёмный» and «снимается» for different words, and «чехол» and «чехла» for one. */
const STEM_LENGTH = 3;

const exchanges = new WeakMap<Subject, Exchange>();

export function exchangeOf(subject: Subject): Exchange {
  const exchange = exchanges.get(subject) ?? analyse(subject);
  exchanges.set(subject, exchange);
  return exchange;
}

function analyse({ reply, card, product, buyer, message }: Subject): Exchange {
  // Naming the product proves nothing, but the rest of its name («стеклянный») does.
  const head = product.passage().sentences[0]?.words.find((word) => is(word, "NOUN"));
  const isNotName = (word: Word) => !(head && areRelated(head, word));
  const factsOf = (words: Words) => factualWords(words).filter(isNotName);
  const details = card.passage().sentences.flatMap(({ words }) => words.filter(isNotName));

  // A card that has «индукция» covers «индукционная плита».
  const isUnknown = (word: Word, words: Words) => {
    const before = words[words.indexOf(word) - 1];
    const isQualified = before && is(before, "ADJF") && factsOf([before]).some(card.mentions);
    return !card.mentions(word) && !(isQualified && GENERIC_NOUN.has(word));
  };

  const { sentences } = buyer.passage();
  const questions = sentences.filter(({ isQuestion }) => isQuestion);
  const clauses = (questions.length > 0 ? questions : sentences).flatMap((sentence) => sentence.clauses);
  const setting = clauses.filter((clause, index) => index > 0 && SETTING.has(clause[0])).flat();
  const question = clauses.flat().filter((word) => !setting.includes(word));
  const asked = factsOf(question);

  const isExactlyGiven = (figure: Quantity) =>
    card.quantities().some((given) => given.unit && sameQuantity(given, figure));
  const name = fold(message.buyerName).text.split(/\P{L}+/u);
  const isAddress = (clause: Words) => clause.every((word) => name.includes(word.text));
  const statements = reply.sentences.flatMap((sentence) =>
    sentence.clauses
      .filter((_, index) => !isUnasserted(sentence, index) && !isRetelling(sentence, index))
      .filter((clause) => !isAddress(clause) && !isCourtesy(clause, sentence, card.mentions))
      .map((clause): Statement => {
        const figures = [...quantitiesIn(clause).filter(card.gives), ...bareUnitsIn(clause).filter(isExactlyGiven)];
        const facts = factsOf(clause).filter((word) => !figures.some(({ words }) => words.includes(word)));
        const adverbs = clause.filter((word) => is(word, "ADVB") && !facts.includes(word) && card.onlyAffirms(word));
        return {
          clause,
          sentence,
          grounded: [...facts.filter(card.mentions), ...adverbs],
          ungrounded: facts.filter(
            (word) => isUnknown(word, clause) && !setting.some((other) => areRelated(word, other)),
          ),
          figures: figures.length,
        };
      }),
  );

  const questionWords = new Set(question.map(({ text }) => text.slice(0, STEM_LENGTH)));
  // A synonym of what was asked is no news, unless it is the card's own word for it.
  const isNews = (word: Word) =>
    !buyer.mentions(word) || (!questionWords.has(word.text.slice(0, STEM_LENGTH)) && card.onlyAffirms(word));
  const unknown = asked.filter((word) => isUnknown(word, question));
  const novel = statements.flatMap(({ clause }) =>
    clause.filter((word) => isNotName(word) && (is(word, "ADVB") || !card.mentions(word))),
  );
  const beyondName = details.filter((word) => !product.mentions(word));
  const isInRange = buyer.quantities().some((figure) => !figure.unit && card.covers(figure));
  const stated = reply.sentences.flatMap(({ words }) => quantitiesIn(words));
  return {
    statements,
    citesCard: statements.some(({ grounded, figures }) => figures > 0 || grounded.some(isNews)),
    cardTouchesQuestion: isInRange || shareTopic(question.filter(isNotName), details) || shareRoot(unknown, details),
    resemblesCard: shareRoot(novel, beyondName) || shareTopic(novel, details),
    citedFigures: card.quantities().filter((given) => stated.some((figure) => sameQuantity(given, figure))),
    asked,
    unknown,
    isOpen: OPEN.find(question).length > INDEFINITE.find(question).length,
    isBroad: BROAD.occursIn(question),
  };
}

/** A greeting, a wish, or a name beside either. */
function isCourtesy(clause: Words, sentence: Sentence, inCard: (word: Word) => boolean): boolean {
  if (clause.some(isNumeral)) return false;
  if (isVerblessWish(clause) && !clause.every(inCard)) return true;
  if (COURTESY.occursIn(clause)) return true;
  const isBare = clause.length <= 2 && clause.every((word) => is(word, "NOUN") || is(word, "ADJF"));
  return isBare && COURTESY.occursIn(sentence.words) && !clause.some(inCard);
}
