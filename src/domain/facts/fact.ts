import { hideContacts } from "../buyers/contacts.ts";
import { contentWords, countShared } from "../text/content-words.ts";
import { fold } from "../text/fold.ts";
import { withoutGreeting } from "../text/greeting.ts";
import { shorten } from "../text/shorten.ts";
import { type Asked, withoutBuyerName } from "./buyer-name.ts";

/** Something the seller has said that the card does not. Only the answer is vouched for; the question gives it sense. */
export interface Fact {
  question: string;
  answer: string;
}

export const LONGEST_FACT = 3000;
const LONGEST_QUESTION = 300;

/** An answer without its greeting and the name of the buyer who asked. */
export function forAnyBuyer(answer: string, asked: Asked): string {
  return withoutGreeting(withoutBuyerName(withoutGreeting(answer), asked));
}

export function factFrom(asked: Asked, answer: string): Fact {
  const question = shorten(hideContacts(asked.text), LONGEST_QUESTION);
  return { question, answer: forAnyBuyer(answer, asked) };
}

/** A text may drop one word in five of a fact, as a person does who copies it and tidies it. */
const REPEATED_SHARE = 0.8;

export function isRepeatedIn(text: string, { answer }: Fact): boolean {
  const said = contentWords(answer);
  return said.size > 0 && countShared(said, contentWords(text)) >= REPEATED_SHARE * said.size;
}

export const YES_OR_NO = /^(?:да|нет|конечно|можно|нельзя)(?!\p{L})/iu;

/** The texts that can ground a reply. A bare yes or no keeps its question, as it means nothing alone. */
export function groundsIn(facts: readonly Fact[]): string[] {
  return facts.map(({ question, answer }) => (YES_OR_NO.test(answer) ? `${question}\n${answer}` : answer));
}

const word = (...starts: string[]) => new RegExp(`(?<!\\p{L})(?:${starts.join("|")})`, "u");
const END = "(?!\\p{L})";

const SAID_OF_TODAY = word("сегодня", `(?:после)?завтра${END}`, "на (?:этой|следующей) неделе", "на днях");
const STOCK = word(
  "(?:в|из|по) наличи",
  "на складе",
  `поступ(?:ит|ят|лени|ил)`,
  `поставк[аиуе]${END}`,
  "(?:за|при)воз",
  "законч(?:ил|ат|ит)",
  "распрода",
  "раскуп",
  "остат(?:ок|ки)",
  "в продаж",
  "появ(?:ится|ятся)",
  "ожидае(?:м|тся)",
  `скоро${END}`,
  "пока (?:нет|не|только)",
);
const PRICE = word(
  `цен(?:а|ы|е|у|ой)${END}`,
  "стоимост",
  "сколько стои",
  `руб(?:л\\p{L}*)?${END}`,
  "скидк",
  `акци[яиюе]`,
  "промокод",
  "(?:по)?дешев",
  "подорож",
  "дороже",
);
const DATE = word(
  "(?:январ|феврал|апрел|июн|июл|сентябр|октябр|ноябр|декабр)[ьяею]",
  `(?:март|август)[аеу]?${END}`,
  `ма[еяю]${END}`,
  "годен до",
  "(?:этом|следующем|конце|начале) (?:месяц|год|недел|сезон)",
  "через \\S+ (?:дн|недел|месяц)",
  "(?:понедельник|вторник|четверг|пятниц|суббот|воскресень)",
);
const FIGURES = /₽|\d\s?(?:руб|р\.)|(?<![\d.])\d\d\.\d\d\.\d{2,4}/;

/** The days for which a fact about stock, price or dates can be trusted. Null for one that lasts. */
export function shelfLifeDays({ question, answer }: Fact): number | null {
  if (SAID_OF_TODAY.test(fold(answer).text)) return 1;
  const { text } = fold(`${question}\n${answer}`);
  return [STOCK, PRICE, DATE, FIGURES].some((pattern) => pattern.test(text)) ? 7 : null;
}
