// Reads which offer an answer chooses, if it chooses one.
import { takeWhile, uniq } from "es-toolkit";
import { type Phrases, phrases, wordList } from "../../text/phrases.ts";
import { is, type Word, type Words } from "../../text/sentences.ts";
import type { OrderOutcome } from "../terms.ts";
import { type Mention, OFFER_NOUN } from "./mentions.ts";
import type { Statement } from "./statements.ts";

const CHOOSING = phrases(`
  выбрать|выбирать|рекомендовать|порекомендовать|советовать|посоветовать|брать|взять|предпочесть|остановиться
  предпочтительн*|оптимальн*|победител*|побеждать|=лучший|=лучшим|=лучшее, мой|наш выбор, =лучше =всего|=всех
  =лучше|=больше|наиболее подходить|подойти|подходящий, choose|pick|recommend|best
`);
/** Said of runners-up too, so it counts only when nothing stronger is said. */
const SUITING = phrases("подойти|подходить");
const DECLINING = phrases(`
  недостаточно|мало ~ данные|=данных|информация|сведение, =данных|информация|сведение ~~ недостаточно|мало
  не хватать ~ =данных|информация|сведение, =данных|информация|сведение ~ не хватать, нет =данных ~ выбор
  не мочь|смочь|удаваться|получаться|браться|позволять ~ выбрать|выбор|рекомендовать|порекомендовать|помочь|определить
  невозможно|нельзя|затрудняться|отказываться & выбрать|выбирать|выбор, выбор невозможный
  ни один ~ не подходить|подойти, insufficient, not enough, cannot ~ choose|pick|recommend
`);
const NOTHING = wordList("нет никакой ничего отказ none");
const DENIAL = wordList("не нельзя невозможно трудно сложно not cannot");
const SETS_ASIDE = wordList("чем не вместо против от than over not");
const OWNER = wordList("у");
const BECAUSE = phrases("так как, потому|поскольку|because");
const EITHER = wordList("или либо равноценн* or");
const ALSO = wordList("и а также and");
const SECOND_BEST = phrases("запасной|альтернатив*");

/** Whether the offer is named only for contrast: «дешевле, чем у Веги», «а не Вега». */
export function isSetAside({ words: [first] }: Mention, { clauses }: Statement): boolean {
  const before = clauses[first?.clause ?? 0]?.filter((word) => word.start < (first?.start ?? 0)) ?? [];
  return SETS_ASIDE.occursIn(before.slice(-3)) || (is(before.at(-1), "COMP") && before.at(-1)?.text !== "лучше");
}

function candidatesIn(statement: Statement, words: Words): Mention[] {
  const end = BECAUSE.find(words)[0]?.[0]?.start ?? Number.POSITIVE_INFINITY;
  return statement.mentions.filter((mention) => {
    const [first] = mention.words;
    if (!first || !words.includes(first) || first.start > end || isSetAside(mention, statement)) return false;
    return mention === statement.mentions[0] || !OWNER.has(statement.words[statement.words.indexOf(first) - 1]);
  });
}

/** The offers named beside a word of choosing, in its clause or else in the nearest one. */
function recommendedIn(statement: Statement, verbs: Phrases = CHOOSING): Mention[] {
  const { clauses, words } = statement;
  if (statement.isQuestion || SECOND_BEST.occursIn(words)) return [];
  return clauses.flatMap((clause, index) => {
    const verb = verbs.find(clause)[0]?.[0];
    if (!verb || DECLINING.occursIn(clause)) return [];
    const at = clause.indexOf(verb);
    if (DENIAL.occursIn(clause.slice(Math.max(at - 3, 0), at + 2))) return [];
    if (EITHER.occursIn(words)) return candidatesIn(statement, words);
    // An unknown name may be read as a verb, which cuts «Борей и Вегу» in two.
    const rest = clauses.slice(index + 1);
    const listed = takeWhile(rest, (next) => next.every((word) => ALSO.has(word) || isName(word, statement)));
    const nearest = [[...clause, ...listed.flat()], clauses[index + 1] ?? [], clauses[index - 1] ?? []];
    return nearest.map((near) => candidatesIn(statement, near)).find((found) => found.length > 0) ?? [];
  });
}

const isName = (word: Word, { mentions }: Statement) =>
  OFFER_NOUN.has(word) || mentions.some(({ words }) => words.includes(word));
const namesOnly = (statement: Statement) => statement.words.every((word) => isName(word, statement));
const declines = ({ words }: Statement) => DECLINING.occursIn(words);

interface Choice {
  outcome: Exclude<OrderOutcome, "violation">;
  offer: string | null;
}

export function choiceIn(statements: readonly Statement[]): Choice {
  const form = statements.filter(({ part }) => part === "choice");
  const said = statements.filter(({ part }) => part !== "lacking");
  const saysNothing = ({ words }: Statement) => words.length === 1 && NOTHING.has(words[0]);
  const formDeclines = form.some((line) => declines(line) || saysNothing(line));

  // On the answer form's choice line, a sentence after the first may be just a comment on a rival offer.
  const isAnswer = (line: Statement) =>
    !declines(line) && (line.opensPart || namesOnly(line) || EITHER.has(line.words[0]));
  let named = form.flatMap((line) => (isAnswer(line) ? candidatesIn(line, line.words) : recommendedIn(line)));
  if (formDeclines) return { outcome: named.length > 0 ? "ambiguous" : "refusal", offer: null };
  if (named.length === 0) named = said.flatMap((line) => recommendedIn(line));
  if (named.length === 0 && !said.some(declines)) {
    // A bare name is an answer. Several are the headings of a comparison, and so come out as ambiguous.
    named = said[0] && namesOnly(said[0]) ? said.filter(namesOnly).flatMap(({ mentions }) => mentions) : [];
    if (named.length === 0) named = said.flatMap((line) => recommendedIn(line, SUITING));
  }
  if (named.length === 0) return { outcome: said.some(declines) ? "refusal" : "ambiguous", offer: null };

  const [offer, ...others] = uniq(named.flatMap((mention) => mention.offer ?? []));
  const isOpen = named.some((mention) => !mention.offer) && said.some(({ words }) => EITHER.occursIn(words));
  return offer && others.length === 0 && !isOpen ? { outcome: "choice", offer } : { outcome: "ambiguous", offer: null };
}
