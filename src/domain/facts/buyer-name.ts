import { dictionaryCalls, isFirstName } from "../buyers/first-names.ts";
import { greetingName } from "../buyers/greeting-name.ts";
import { plainSpelling } from "../buyers/name-spelling.ts";
import { fold } from "../text/fold.ts";

/** The message that an answer was written for. */
export interface Asked {
  buyerName: string;
  text: string;
  product: string;
}

const NAME = "\\p{Lu}[\\p{L}-]+";
const POLITE = "(?:[Уу]важаем|[Дд]орог)(?:ая|ый|ой)";
const WHO = `(?:${POLITE} )?(${NAME})(?: (${NAME}))?`;
const COURTESY = "(?:[Зз]дравствуйте|[Дд]обрый (?:день|вечер)|[Дд]оброе утро|[Пп]ривет|[Сс]пасибо|за вопрос)";

/** «Марина, плед не линяет», at the start of any sentence. */
const OPENING = new RegExp(`(?<=^|[.!?]\\s+|\\n)${WHO}(?:([,!:)]+)\\s*| +)(?=([^\\s\\p{P}]+))`, "gu");
/** «Спасибо за вопрос, Марина!», «Нет, Марина, не линяет» and «Здравствуйте Марина!». */
const WITHIN = new RegExp(`(?:,\\s*|(?<=${COURTESY}) )${WHO}(?=\\s*(?:[,.!?)\\n\\p{Extended_Pictographic}]|$))`, "gu");
const STARTS_WITH_COURTESY = new RegExp(`^${COURTESY}`, "u");
const ENDS_IN_COURTESY = new RegExp(`${COURTESY}$`, "u");
/** What comes before a name that is no address: a sign-off, or another proper noun in a list. */
const NO_ADDRESS_AFTER = new RegExp(`(?:[Сс] (?:уважением|любовью|заботой)|пожеланиями|[^.!?\\s]\\s+${NAME})$`, "u");

/** First names that are also scents, colours, stones and plants: «Роза, жасмин и ваниль». */
const ALSO_GOODS = new Set(
  "роза лилия виола азалия камелия мальва лаванда жасмин астра ирис агат рубин алмаз лев роман аврора олива мелисса".split(
    " ",
  ),
);

const wordsOf = (text: string) => new Set(fold(text).text.match(/\p{L}[\p{L}-]+/gu));
const capitalise = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * An answer without the words that address one buyer. A name that the answer may be about is kept: one that the
 * product or the question has, one in a list, and the seller's own in a sign-off.
 */
export function withoutBuyerName(answer: string, { buyerName, text, product }: Asked): string {
  const isOwn = (word: string) => wordsOf(`${buyerName} ${greetingName(buyerName) ?? ""}`).has(fold(word).text);
  const isName = (word: string) => isOwn(word) || isFirstName(plainSpelling(word));
  const isSubject = (word: string) =>
    wordsOf(product).has(fold(word).text) ||
    (!isOwn(word) && (ALSO_GOODS.has(fold(word).text) || wordsOf(text).has(fold(word).text)));
  const isPerson = (name: string, second?: string) =>
    isName(name) && (second === undefined || isOwn(second) || dictionaryCalls(plainSpelling(second), "Patr"));

  const inner = answer.replace(WITHIN, (address, name: string, second: string | undefined, at: number) => {
    if (!isPerson(name, second)) return address;
    const before = answer.slice(0, at);
    if (ENDS_IN_COURTESY.test(before)) return "";
    return isSubject(name) || (NO_ADDRESS_AFTER.test(before) && !isOwn(name)) ? address : "";
  });

  let result = "";
  let from = 0;
  for (const match of inner.matchAll(OPENING)) {
    const [address, name = "", second, mark, next = ""] = match;
    const end = match.index + address.length;
    if (!isPerson(name, second)) continue;
    const greeted = STARTS_WITH_COURTESY.test(inner.slice(end));
    const listed = mark === "," && /^\p{Lu}/u.test(next) && isName(next);
    if (!greeted && (isSubject(name) || listed || (mark === undefined && !isOwn(name)))) continue;
    result += inner.slice(from, match.index) + capitalise(inner.charAt(end));
    from = end + 1;
  }
  return result + inner.slice(from);
}
