// Finds the first names that a reply addresses its reader by, and compares them with the buyer's.
import { isListedName } from "../buyers/first-names.ts";
import { greetingName } from "../buyers/greeting-name.ts";
import { looseSpelling, plainSpelling } from "../buyers/name-spelling.ts";
import { SHORT_FORMS } from "../buyers/names/slavic.ts";
import { phrases } from "../text/phrases.ts";
import { isPredicate, type Passage, type Span, spanOf, type Word } from "../text/sentences.ts";
import type { Subject } from "./rule.ts";

/** How the forms of one name begin, where the short form is not a piece of the full one. */
const FORMS = `
  александр алексан саш сан шур, алексей леш лех алеш, анна аня анют анеч нюр нют, мария маш маня марус, дарь дари даш
  евген жен жек, дмитр дим мит, михаил миш, павел паш, владимир вов волод, иван ван, никола кол, георг юри юра гош жор егор
  софи софь сон, ксен ксю оксан, татьян тан, антонин тон, тамар том, анастас наст ася, елен ален лен, валери лер
  константин кост, григор гриш, людмил люс люд мил, маргарит марго рит, леонид леня, лев лева, семен сеня, артем тем
  евдоки авдоть дун, иннокент кеш, глафир глаш, таиси тас тая, дани даня, геннади гена, антон тош, серге сереж
`
  .split(/[,\n]/)
  .map((forms) => forms.trim().split(" "))
  .filter((forms) => forms.length > 1);
const SHORT = new Set(SHORT_FORMS.map(plainSpelling));
const SHORT_ENDING = /(?:[еоь]?[чн]ь?к|[уюи][шлнс]ь?к?|ь?к)?[аяь]?$/;

const COURTESY = phrases("здравствуйте|привет*|спасибо|благодар*, добрый день|вечер|утро|время|ночь");
const BESIDE_NAME = phrases("уважаемый|дорогой|милый|большой|огромный|вы|=и|сутки");
const THE_READER = phrases("вы|=нам");
const PATRONYMIC = /(?:вич|вна|ична)$/;
const SIGN_OFF = phrases("с уважение|любовь|забота|теплом|благодарность, искренне");

function areOneName(a: string, b: string): boolean {
  const shortens = (short: string, full: string) => {
    const stem = short.replace(SHORT_ENDING, "").slice(0, 3);
    return (
      (SHORT.has(short) || !isListedName(short)) &&
      (stem.length > 2 ? full.includes(stem) : full.startsWith(short.slice(0, 2)))
    );
  };
  const isAmong = (forms: string[]) => [a, b].every((name) => forms.some((form) => name.startsWith(form)));
  const loose = (name: string) => looseSpelling(name.replace(/и(?=я$)/, "ь"));
  return loose(a) === loose(b) || shortens(a, b) || shortens(b, a) || FORMS.some(isAmong);
}

/** Words that stand apart as an address: beside a hello or thanks, or opening a sentence that goes on to the reader. */
function addressesIn({ sentences }: Passage): Word[] {
  return sentences.flatMap(({ words, clauses }, index) => {
    const courtesy = COURTESY.find(words).flat();
    const isBeside = (word: Word) => courtesy.includes(word) || BESIDE_NAME.has(word) || PATRONYMIC.test(word.text);
    const goesOn = clauses.slice(1).some((clause) => clause.some((word) => isPredicate(word) || THE_READER.has(word)));
    const opens = goesOn || (index === 1 && sentences.length > 2);
    const candidates = courtesy.length > 0 || index === 0 ? clauses : clauses.slice(0, opens ? 1 : 0);
    const left = candidates.map((clause) => clause.filter((word) => !isBeside(word)));
    return SIGN_OFF.occursIn(words) ? [] : left.filter((each) => each.length === 1 && each[0]?.text !== "рада").flat();
  });
}

export function otherNames({ reply, message, card, greetingName: given }: Subject): Span[] {
  // A file may have no names, or a placeholder such as «[NAME]» in their place.
  if (given === undefined && /^\s*(?:\[.*\])?$/.test(message.buyerName)) return [];
  const wordsOf = (field: string) =>
    (field.match(/\p{L}{2,}/gu) ?? []).map((word) => plainSpelling(greetingName(word) ?? word));
  const typed = wordsOf(message.buyerName);
  const own = given === undefined ? typed : wordsOf(given ?? "");
  return addressesIn(reply)
    .filter((word) => {
      const name =
        greetingName(word.text) ?? (typed.includes(word.text) && word.text !== "покупатель" ? word.text : null);
      // «Роза» may be the scent, and «Лада» the car that the product fits.
      if (!name || card.passage().text.includes(word.text)) return false;
      return !own.some((one) => areOneName(one, plainSpelling(name)));
    })
    .map((word) => spanOf([word]));
}
