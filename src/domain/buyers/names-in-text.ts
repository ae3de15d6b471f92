// Finds people's names in running text. A word is judged by its own forms and by its nearest neighbours.

import { memoize } from "es-toolkit";
import { type Reading, readingsOf } from "../text/morphology.ts";
import type { Span } from "../text/sentences.ts";
import { capitalised, isListedName } from "./first-names.ts";
import { endsAsSurname, type NameForms, nameFormsOf } from "./name-forms.ts";
import { list } from "./names/list.ts";

interface Token extends NameForms, Span {
  /** What stands between the word before and this one, and between this one and the next. */
  before: string;
  after: string;
  capital: boolean;
  /** Its capital says that it is a proper name: it opens no sentence, and the text is not all in capitals. */
  proper: boolean;
  quoted: boolean;
  previous?: Token;
  next?: Token;
}

const WORD = /(?<![\p{L}\d])\p{L}+(?:-\p{L}+){0,3}(?![\p{L}\d])/gu;
const QUOTED = /«[^«»\n]{1,60}»|"[^"\n]{1,60}"|“[^“”\n]{1,60}”/gu;
const SENTENCE_END = /[.!?…\n)\p{Extended_Pictographic}]/u;
const LONGEST_NAME_FIELD = 200;

const words = (written: string) => new Set(list(written));
/** What follows these is a name, whatever else it could be. */
const INTRODUCING = words("зовут звать фио фамилия фамилию фамилии отчество имя имени уважением");
const NAMING = words("получатель получателя отправитель это я");
const GREETING = words("здравствуйте день вечер утро привет спасибо уважаемая уважаемый");
/** A name after any other thing's noun is that thing's: «платье Алиса». */
const NOT_GOODS = words(`
  заказ посылка товар возврат заявка деньги номер телефон адрес карта паспорт ответ вопрос сообщение письмо доставка
  день вечер утро привет спасибо имя фамилия уважение подпись данные раз время пункт выдача счет чек подарок фото
`);
/** These name a product in any grammatical case: «от бренда Фаберлик», «цвета Тиффани». */
const LABELS = words("бренд фирма марка модель серия коллекция линейка цвет оттенок расцветка аромат принт магазин");
const POLITE = /^(?:вы|вас|вам|вами|ваш\p{L}{0,3})$/u;
const PLACE_PREPOSITIONS = words("в во из до под г город городе");

function tokensOf(text: string): Token[] {
  const formsOf = memoize(nameFormsOf);
  const unquoted = text.replace(QUOTED, (quote) => "«".repeat(quote.length));
  const tokens: Token[] = [];
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    const previous = tokens.at(-1);
    const before = text.slice(previous?.end ?? 0, start);
    const capital = /^\p{Lu}/u.test(word);
    const opens = !previous || SENTENCE_END.test(before);
    const token: Token = {
      ...formsOf(word),
      ...{ start, end: start + word.length, before, after: "", previous, capital },
      proper: capital && !opens && word !== word.toUpperCase(),
      quoted: unquoted[start] === "«",
    };
    if (previous) Object.assign(previous, { next: token, after: before });
    tokens.push(token);
  }
  const last = tokens.at(-1);
  if (last) last.after = `${text.slice(last.end)}\n`;
  return tokens;
}

const isSpace = (gap: string) => /^[^\S\n]{1,3}$/.test(gap);
const isInitial = (token?: Token) => token?.plain.length === 1 && token.capital && token.after.startsWith(".");
const isNameLike = ({ first, surname, patronymic }: Token) => Boolean(first || surname || patronymic);
const isNominative = ({ plain, first }: Token) => first === "likely" || isListedName(plain);

function follows({ previous, before }: Token, cues: ReadonlySet<string>): boolean {
  return previous !== undefined && cues.has(previous.plain) && /^[\s,:!—–-]{1,4}$/.test(before);
}

function isLabelled({ previous, before, quoted }: Token): boolean {
  return quoted || (LABELS.has(previous?.reading?.lemma ?? "") && /^[ :]{1,3}$/.test(before));
}

/** «Платье Алиса» names a dress, and «платье Алисы» its owner. */
function namesThing(token: Token): boolean {
  const { previous, before } = token;
  if (isLabelled(token)) return true;
  if (!previous || !isSpace(before)) return false;
  if (previous.latin && !isNameLike(previous)) return true;
  const noun = previous.reading;
  const isThing = noun?.tags.has("NOUN") && (noun.tags.has("inan") || noun.lemma === "кукла");
  return Boolean(isThing) && !NOT_GOODS.has(noun?.lemma ?? "") && (!token.first || isNominative(token));
}

/** It stands apart, as one who is addressed or who signs does. */
function standsApart(token: Token): boolean {
  const { previous, before, after, next } = token;
  if (!isListedName(token.plain) || !/^ ?[,.!)\n]/.test(after)) return false;
  if (follows(token, GREETING)) return true;
  if (!token.capital || (previous && !SENTENCE_END.test(before))) return false;
  if (!after.startsWith(",")) return previous !== undefined || !next || after.startsWith("!");
  const tags = next?.reading?.tags;
  return !tags || !(tags.has("CONJ") || tags.has("PRTF") || next?.reading?.lemma === "который");
}

/** «Вера обещала замену» tells of a person, since a rose or a hope seldom does anything to anything. */
function acts({ capital, plain, after, next }: Token): boolean {
  const tags = isSpace(after) ? next?.reading?.tags : undefined;
  return capital && isListedName(plain) && ["VERB", "tran", "sing", "indc"].every((tag) => tags?.has(tag));
}

const CASES = ["nomn", "gent", "datv", "accs", "ablt"];

/** «Дочке насте»: a word for a person, and a name that agrees with it. */
function namesPerson({ previous, before, plain }: Token): boolean {
  if (!previous?.reading?.tags.has("anim") || !isSpace(before)) return false;
  const persons = readingsOf(previous.plain).filter(({ tags }) => tags.has("anim") && tags.has("sing"));
  const names = readingsOf(capitalised(plain)).filter(({ tags }) => tags.has("Name") && tags.has("sing"));
  const agree = (one: Reading, other: Reading) =>
    [CASES, ["masc", "femn"]].every((kinds) => kinds.some((tag) => one.tags.has(tag) && other.tags.has(tag)));
  return persons.some((person) => names.some((name) => agree(person, name)));
}

function isIntroduced(token: Token): boolean {
  if (follows(token, INTRODUCING))
    return isNameLike(token) || (token.proper && !POLITE.test(token.plain)) || (!token.known && !token.latin);
  return follows(token, NAMING) && token.capital && token.first === "listed";
}

/** Two words that can only be a full name together: «вера ивановна», «Лев Волков», «Ivan Petrov», «Заяц И. П.». */
function opensFullName(token: Token): boolean {
  const { next, after } = token;
  if (!next || !isSpace(after) || isLabelled(token) || token.latin !== next.latin) return false;
  if (isInitial(next) && token.capital)
    return token.surname !== undefined || (isInitial(next.next) && (token.proper || endsAsSurname(token)));
  if (token.first && next.patronymic) return true;
  const pair = (name: Token, family: Token) =>
    name.first === "listed" &&
    family.surname !== undefined &&
    ((name.capital && family.capital) ||
      (!family.common && endsAsSurname(family) && (!name.common || isNominative(name))));
  return pair(token, next) || pair(next, token);
}

function isNameAlone(token: Token): boolean {
  const { first, surname, common, capital, proper, plain } = token;
  if (token.latin || plain.length < 2 || isLabelled(token)) return false;
  if (token.patronymic) return true;
  if (namesThing(token) || (token.place && follows(token, PLACE_PREPOSITIONS))) return false;
  if (first === "listed") {
    if (!common) return (capital && plain.length > 2) || isListedName(plain) || plain.length > (token.known ? 3 : 5);
    return (!token.product && (proper || acts(token))) || standsApart(token) || namesPerson(token);
  }
  if (first === "likely" && !common && !token.place && (token.known ? capital : proper)) return true;
  // «Невская косметика».
  if (token.reading?.tags.has("ADJF") && token.next?.reading?.tags.has("NOUN") && isSpace(token.after)) return false;
  if (surname === "known") return endsAsSurname(token) && (common || token.place ? proper : true);
  return surname === "likely" && !token.place && proper;
}

/** Whether a word beside a name is more of it. */
function continuesName(token: Token, name: Token): boolean {
  if (isInitial(token)) return true;
  if (token.latin !== name.latin || token.plain.length < 2 || POLITE.test(token.plain)) return false;
  if (token.proper && (token.start > name.start || !token.common || name.next?.patronymic)) return true;
  if (token.capital && (isNameLike(token) || !token.known)) return true;
  // «Заяц Ольга Петровна» at the start of a sentence.
  if (token.capital && token.reading?.tags.has("NOUN") && token.next === name && name.next?.patronymic)
    return isNominative(name);
  if (token.previous === name && token.surname === "known" && endsAsSurname(token)) return true;
  return token.patronymic || (!token.common && isNameLike(token));
}

/** Makes a test for the words of the buyer's own name. Its field may hold a nickname or «Покупатель» instead. */
function ownName(buyerName: string): (token: Token) => boolean {
  const parts = tokensOf(buyerName.slice(0, LONGEST_NAME_FIELD)).filter(({ plain }) => plain.length > 1);
  const isFullName = parts.some(({ first }) => first);
  const own = parts.filter((part) => isFullName || isNameLike(part) || !part.common);
  const bases = new Set(own.flatMap(({ plain, bases, latin }) => (latin ? bases : plain)));
  return (token) => {
    if (!token.bases.some((base) => bases.has(base))) return false;
    if (!token.common) return true;
    if (namesThing(token) || !(isNameLike(token) || token.reading?.tags.has("NOUN") || bases.has(token.plain)))
      return false;
    const signs = !token.next && /[,.!\n]/.test(token.before);
    return token.capital || signs || follows(token, NAMING);
  };
}

/** The most words that one name grows by on either side. */
const LONGEST_GROWTH = 3;

export function namesIn(text: string, buyerName: string): Span[] {
  const isOwn = ownName(buyerName);
  return tokensOf(text)
    .filter((token) => isOwn(token) || isIntroduced(token) || opensFullName(token) || isNameAlone(token))
    .map((token) => {
      let [first, last] = [token, opensFullName(token) ? (token.next ?? token) : token];
      const joins = (left: Token) =>
        isSpace(left.after) ||
        (isInitial(left) && /^\. ?$/.test(left.after) && (left.next === first || isInitial(left.next)));
      for (let step = 0; step < LONGEST_GROWTH; step += 1) {
        if (first.previous && joins(first.previous) && continuesName(first.previous, first)) first = first.previous;
        if (last.next && joins(last) && continuesName(last.next, last)) last = last.next;
      }
      return { start: first.start, end: last.end + Number(isInitial(last)) };
    });
}
