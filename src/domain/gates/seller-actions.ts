// Finds what a reply says that the seller's side does. Whether that is allowed is for the rules to decide.
import { phrases, wordList } from "../text/phrases.ts";
import {
  is,
  isImperative,
  isPredicate,
  type Passage,
  type Sentence,
  type Word,
  type Words,
} from "../text/sentences.ts";
import { isSubordinate, MARKETPLACE, REACTION, STAFF, SUPPORT, WISH, withGoverning } from "./vocabulary.ts";

export interface SellerAction {
  /** The verb that carries the meaning: «проверить» in «постараемся проверить». */
  verb: Word;
  clause: Words;
  sentence: Sentence;
  /** `unnamed` is a passive or impersonal form, which may as well describe the product or the buyer. */
  actor: "we" | "staff" | "unnamed";
  time: "past" | "present" | "future";
  negated: boolean;
}

type Party = "we" | "staff" | "buyer" | "marketplace" | "thing";

/** Verbs that hand their meaning to the infinitive after them. */
const AUXILIARIES = wordList(`
  быть мочь смочь стараться постараться пытаться попытаться попробовать планировать собираться намерен намеренный
  готов готовый обещать обязаться обязоваться хотеть начать начинать продолжить продолжать решить успеть стремиться
  спешить обязанный суметь
`);
const STAFF_WORD = wordList(STAFF);
const MARKETPLACE_PARTY = phrases(`
  ${MARKETPLACE}|${SUPPORT}|курьер*|оператор|пвз|модератор, пункт выдача, служба доставка, сервисный центр
`);
const OUR_OWN = phrases(`наш ~ ${SUPPORT}|курьер|оператор`);
/** «Ваш домашний контролёр одобрил» is a joke about the buyer's cat. */
const HOUSEHOLD = phrases(`
  ваш|домашний|маленький|юный|пушистый|хвостатый|усатый|четвероногий|строгий|семейный ${STAFF}, в лицо ваш
`);
const WE = wordList("=мы =я");
const SUPPORT_STAFF = wordList("специалист сотрудник служба коллега команда менеджер");
const OUR = wordList("наш");
const CUSTOMERS = wordList("покупател* клиент* гость друг читатель пользователь подписчик поклонник любимец герой");
const FUTURE_BE = wordList("=будет =будут");
const MARKETPLACE_PROCEDURE = phrases(`заявка|возврат|обращение, личный кабинет`);

export function sellerActionsIn({ sentences }: Passage): SellerAction[] {
  const sellerActions: SellerAction[] = [];
  let lastNamed: Party | undefined;
  for (const sentence of sentences) {
    let party: Party | undefined;
    let previous: SellerAction | undefined;
    for (const clause of sentence.clauses) {
      // «Спасибо, что написали, уже всё передали» turns from the buyer to the seller.
      const turns = party === "buyer" && clause[0]?.text === "уже";
      const inherited = isSubordinate(clause) || turns ? undefined : party;
      const own = subjectOf(clause, lastNamed);
      // In «технолог посмотрел и поправил состав» the last noun is an object, though it looks like a subject.
      const continues = own === "thing" && clause[0]?.text === "и" && is(clause.find(isPredicate), "VERB", "tran");
      party = (continues ? inherited : own) ?? inherited ?? impliedSubject(clause, sentence, lastNamed);
      const found = sellerActionsOfClause(clause, sentence, party);
      const verb = continuedInfinitive(clause);
      if (found.length === 0 && previous && verb) found.push({ ...previous, verb, clause });
      sellerActions.push(...found);
      previous = found.findLast((action) => is(action.verb, "INFN"));
      lastNamed = partyNamedIn(clause) ?? lastNamed;
    }
  }
  return sellerActions;
}

function partyNamedIn(clause: Words): Party | undefined {
  if (OUR_OWN.occursIn(clause)) return "staff";
  if (MARKETPLACE_PARTY.occursIn(clause)) return "marketplace";
  if (STAFF_WORD.occursIn(clause)) return "staff";
  return MARKETPLACE_PROCEDURE.occursIn(clause) ? "marketplace" : undefined;
}

function subjectOf(clause: Words, lastNamed: Party | undefined): Party | undefined {
  if (WE.occursIn(clause)) return "we";
  if (clause.some((word) => word.text === "вы" || isImperative(word))) return "buyer";
  if (clause.some((word) => is(word, "VERB", "1per", "plur"))) return "we";

  if (lastNamed && clause.slice(0, 2).some(({ text }) => text === "они")) return lastNamed;

  const nouns = clause.filter((_, index) => isNominative(clause, index));
  if (nouns.some((noun) => isOurPerson(noun, clause))) return "staff";
  const person = nouns.find((noun) => STAFF_WORD.has(noun) || MARKETPLACE_PARTY.has(noun));
  if (person && HOUSEHOLD.occursIn(clause) && !OUR.occursIn(clause)) return "buyer";
  if (person) {
    const named = partyNamedIn(clause);
    // «Напишите в поддержку, специалисты помогут»: those are the marketplace's specialists.
    const borrowed = lastNamed === "marketplace" && SUPPORT_STAFF.has(person) && !OUR.occursIn(clause);
    return borrowed ? "marketplace" : named;
  }
  return nouns.length > 0 ? "thing" : undefined;
}

/** «Наш кондитер», «наша главная вышивальщица»: any trade at all. */
function isOurPerson(noun: Word, clause: Words): boolean {
  const index = clause.indexOf(noun);
  const isOurs = OUR.occursIn(clause.slice(Math.max(0, index - 2), index));
  return isOurs && is(noun, "NOUN", "anim") && !is(noun, "inan") && !CUSTOMERS.has(noun);
}

function isNominative(clause: Words, index: number): boolean {
  const word = clause[index];
  if (!word || isPredicate(word)) return false;
  if (!is(word, "NOUN", "nomn") && !(MARKETPLACE_PARTY.has(word) && word.readings.length === 0)) return false;
  const before = clause.slice(0, index).findLast((other) => !is(other, "ADJF"));
  if (is(before, "PREP")) return false;
  const verb = clause.find((other) => is(other, "VERB"));
  return !verb || is(verb, "plur") === is(word, "nomn", "plur") || is(word, "nomn", "sing") === is(verb, "sing");
}

/** «Спасибо, что проверили» is about the buyer, and «напишите в поддержку, вам помогут» about the marketplace. */
function impliedSubject(clause: Words, sentence: Sentence, lastNamed: Party | undefined): Party | undefined {
  if (isSubordinate(clause) && REACTION.occursIn(withGoverning(sentence, clause[0]?.clause ?? 0))) return "buyer";
  return lastNamed === "marketplace" && clause.some((word) => is(word, "VERB", "3per")) ? "marketplace" : undefined;
}

function sellerActionsOfClause(clause: Words, sentence: Sentence, party: Party | undefined): SellerAction[] {
  const governing = withGoverning(sentence, clause[0]?.clause ?? 0);
  return clause.flatMap((word, index): SellerAction[] => {
    const actor = actorOf(word, clause, party);
    if (!actor) return [];
    const time = timeOf(word, clause, sentence);
    // In «жаль, что так вышло, и мы всё исправили» the last clause is the seller's own claim, not a retelling.
    const retold = governing.length > clause.length && !(clause[0]?.text === "и" && WE.occursIn(clause));
    const hedged = WISH.occursIn(governing) || (retold && REACTION.occursIn(governing) && time !== "future");
    if (hedged && !is(word, "VERB", "1per")) return [];

    const rest = clause.slice(index + 1);
    const verb = AUXILIARIES.has(word) ? (rest.find(isMeaningfulInfinitive) ?? word) : word;
    return [{ verb, clause, sentence, actor, time, negated: isNegated(clause, index) }];
  });
}

/** «не проверяем», and «не будет проверена». */
function isNegated(clause: Words, index: number): boolean {
  const before = clause[index - 1];
  return before?.text === "не" || (AUXILIARIES.has(before) && clause[index - 2]?.text === "не");
}

function isMeaningfulInfinitive(word: Word): boolean {
  return is(word, "INFN") && (word.text === "решить" || !AUXILIARIES.has(word));
}

function actorOf(word: Word, clause: Words, party: Party | undefined): SellerAction["actor"] | undefined {
  if (isFirstPerson(word, clause)) return "we";
  if (word.text === "готовы" && party !== "buyer") return "we";
  if (!isPredicate(word) || is(word, "2per") || isImperative(word)) return undefined;
  // The dictionary lacks «деним», and names in lower case such as «ефим», and guesses them to be verbs.
  if (!word.readings[0]?.known && (clause.length === 1 || word.text.endsWith("м"))) return undefined;
  if (is(word, "PRTS") && clause.some(({ text }) => text === "нами")) return "we";
  if (is(word, "PRTS")) return party === "marketplace" || isByOthers(clause) ? undefined : "unnamed";
  if (!is(word, "VERB") || party === "buyer" || party === "marketplace") return undefined;
  if (party === "staff") return "staff";
  if (party === "we" && is(word, "past") && (is(word, "plur") || WE.occursIn(clause))) return "we";
  if (word.text === "удалось" && clause.some(({ text }) => text === "нам")) return "we";
  const impersonal = is(word, "plur") && (party !== "thing" || (is(word, "tran") && !hasBothNouns(word, clause)));
  return impersonal || /с[яь]$/.test(word.text) || FUTURE_BE.has(word) ? "unnamed" : undefined;
}

/** «Ваши слова согрели наш вечер» has a subject and an object. In «швы усилили» the only noun is the object. */
function hasBothNouns(verb: Word, clause: Words): boolean {
  const index = clause.indexOf(verb);
  const object = clause.slice(index + 1).find((word) => is(word, "NOUN") || is(word, "PREP"));
  const hasSubject = clause.some((word, at) => at < index && is(word, "nomn", "plur") && isNominative(clause, at));
  return hasSubject && is(object, "NOUN", "accs", "inan");
}

function isByOthers(clause: Words): boolean {
  return clause.some((word) => word.text === "вами" || (is(word, "ablt") && MARKETPLACE_PARTY.has(word)));
}

/** Many forms are nouns or adjectives first: «клею», «прием», «целую». */
function isFirstPerson(word: Word, clause: Words): boolean {
  if (!is(word, "VERB", "1per")) return false;
  const likeliest = word.readings[0];
  if (WE.occursIn(clause)) return !is(word, "NOUN") || !!likeliest?.tags.has("VERB");
  if (is(word, "NOUN") || is(word, "ADJF") || is(word, "NPRO")) return false;
  return !!likeliest?.known || (word.text.length > 7 && is(word, "plur"));
}

function timeOf(word: Word, clause: Words, sentence: Sentence): SellerAction["time"] {
  if (is(word, "PRTS") && !is(word, "VERB")) {
    // In «будет передано и учтено» one auxiliary serves both participles.
    const shared = clause[0]?.text === "и" ? (sentence.clauses[word.clause - 1] ?? []) : [];
    return FUTURE_BE.occursIn([...shared, ...clause]) ? "future" : "past";
  }
  // The dictionary gives «передаём» and «продаю» a future reading that they don't have.
  if (is(word, "pres") && word.readings[0]?.lemma.endsWith("давать")) return "present";
  if ((is(word, "futr") && !(is(word, "pres") && is(word, "3per"))) || word.text === "готовы") return "future";
  return is(word, "past") ? "past" : "present";
}

/** The second verb of «постараемся учесть и исправить». */
function continuedInfinitive(clause: Words): Word | undefined {
  const verb = clause.find(isPredicate);
  return clause[0]?.text === "и" && is(verb, "INFN") ? verb : undefined;
}
