import { phrases, wordList } from "./phrases.ts";
import { is, isPredicate, type Sentence, type Word, type Words } from "./sentences.ts";

const NEGATION = wordList(
  "не нет нету нельзя без кроме исключение ни никакой отсутств* запрещ* невозможн* исключить избегать нежелательн*",
);

/** Denials that reach back to the words before them. «Сталь не ржавеет» denies nothing about steel. */
const DENIAL_AFTER = phrases(`
  нет|нету|нельзя|отсутств*|запрещ*|нежелательн*|противопоказан*|исключен*|недопустим*
  приобретаться|продаваться|покупаться|купить|докупить|приобрести отдельно
  не надо|нужно|=придется|понадобиться|потребоваться|добавлять|добавить
  не положить|использоваться|применяться|годиться|допустимый|разрешить|выдержать|перенести|встроить
  не быть|подходить|подойти|рекомендовать|рекомендоваться|советовать|допускаться|стоить|следовать|предназначить
  не входить|предусмотреть|являться|содержать|содержаться|иметь|поддерживать|поддерживаться|совместимый|заявить
  не мыть|стирать|использовать|ставить|работать|рассчитать|требоваться|нужный|прилагаться|идти|получиться
`);

/** Words such as «в комплекте», which only say where a thing is missing from and add no new subject. */
const PACKAGE_CONTENTS = wordList("в комплект* набор поставка состав коробка");

const endsPhrase = (word: Word) => is(word, "PRED") || (isPredicate(word) && !is(word, "gent"));

export function isNegative(words: Words): boolean {
  return NEGATION.occursIn(words);
}

/** Whether a sentence denies these words of it: «без сколов», «сколов нет», «без царапин, сколов», «Сколы: нет». */
export function denies(sentence: Sentence, match: Words): boolean {
  const [first] = match;
  if (!first) return false;
  const others = (sentence.clauses[first.clause] ?? []).filter((word) => !match.includes(word));
  const before = others.filter((word) => word.start < first.start);
  // «Без» governs only the genitive after it: «без ручки можно в духовку» allows the oven.
  const inForce = before.filter(({ text }, at) => text !== "без" || !before.slice(at + 1).some(endsPhrase));
  if (isNegative(inForce)) return true;
  if (DENIAL_AFTER.occursIn(others.filter((word) => word.start > first.start))) return true;

  const next = (sentence.clauses[first.clause + 1] ?? []).filter((word) => !PACKAGE_CONTENTS.has(word));
  if (next.length <= 2 && DENIAL_AFTER.find(next).some((denial) => denial.length === next.length)) return true;
  return continuesDeniedList(sentence, first);
}

function continuesDeniedList({ clauses }: Sentence, word: Word): boolean {
  if (!is(word, "gent")) return false;
  for (let index = word.clause; index > 0; index -= 1) {
    if (clauses[index]?.some((other) => isPredicate(other) || is(other, "PREP"))) return false;
    if (clauses[index - 1]?.some(({ text }) => ["без", "нет", "ни", "не"].includes(text))) return true;
  }
  return false;
}
