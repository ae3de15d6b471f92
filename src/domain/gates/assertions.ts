// Tells what a reply asserts from what it only retells, wishes or advises, and picks the words that need grounds.
import { isNegative } from "../text/negation.ts";
import { phrases, wordList } from "../text/phrases.ts";
import { isNumeral } from "../text/quantities.ts";
import { is, isPredicate, type Sentence, type Word, type Words } from "../text/sentences.ts";
import { DELIVERY, GOODS, MARKETPLACE, REACTION, REMARK, SUPPORT, WISH, withGoverning } from "./vocabulary.ts";

/** Words that carry no fact about a product. */
const NEUTRAL = wordList(`
  ${GOODS} ${REMARK} ${MARKETPLACE} ${SUPPORT} ${DELIVERY} здравствуйте здравствовать добрый день привет
  спасибо благодарить вопрос интерес уважение команда магазин приятный удачный хороший отличный прекрасный выбор
  внимание покупатель клиент бренд производитель продавец карточка описание характеристика инструкция указать заявить
  согласно данные данный предусмотреть быть есть иметь иметься являться мочь идти составлять делать сделать выполнить
  изготовить сшить оснастить подходить подойти использовать использоваться пользоваться использование применять
  применение предназначить рассчитать работать работа позволять обеспечивать поддерживать находиться располагаться
  выпускаться представить рекомендовать рекомендоваться советовать допускаться допустимый разрешить нужный необходимый
  требоваться следовать стоить понадобиться потребоваться прийтись получиться хватать хватить достаточный обратить
  учесть материал состав тип вид вариант режим функция возможность способ время срок случай раз штука часть основной
  полный общий максимальный минимальный обычный стандартный специальный удобный простой легкий любой равный верный
  правильный нужно брать взять выбирать выбрать заказать заказывать купить покупать надеяться желать ждать рад помочь
  обращаться переживать волноваться беспокоиться отдельный встроенный наличие уход совместимый содержать содержаться
  состоять рабочий готовый соответствовать ориентироваться пригодиться выручить выручать машина поверхность значение
  параметр показатель количество число итог принцип целое большой небольшой маленький информация сказать написать
  приобрести приобретать докупить добавить получить оформить смочь уточнить отметить ответить отвечать радость
  удовольствие помощь подсказать вредить навредить проблема опасение труд необходимость качество идеальный настоящий
  любимый главный действовать распространяться приходить поставляться предел диапазон запас укладываться обходиться
  оставаться остаться свободный лишний дополнительный уважаемый нормальный возможный годиться положить класть ставить
  уточнять поставить хотеть знать сказать думать интересовать собираться планировать
  приобретаться продаваться покупаться лежать место штучка вещица смелый спокойный точный ровный целый самый плита печь
`);

const CONDITION = phrases("если|вдруг, в случай");
const GREETING = phrases("добрый|доброго утро|вечер|время");

export const isNeutral = (word: Word) => NEUTRAL.has(word);

/** The nouns, adjectives and verbs that say something about a product. */
export function factualWords(words: Words): Word[] {
  const greeting = GREETING.find(words).flat();
  return words.filter((word) => {
    if (greeting.includes(word)) return false;
    if (NEUTRAL.has(word) || isNumeral(word) || word.text.length < 3 || is(word, "Apro")) return false;
    const { tags, known } = word.readings[0] ?? {};
    return !tags || !known || ["NOUN", "ADJF", "ADJS", "VERB", "INFN", "PRTF", "PRTS"].some((tag) => tags.has(tag));
  });
}

/** Whether the clause reacts to the buyer's story, as «рады, что ткань не линяет» does. */
export function isRetelling(sentence: Sentence, clause: number): boolean {
  return REACTION.occursIn(withGoverning(sentence, clause));
}

/** Wishes drop their verb and stand in the genitive: «удачных тренировок». */
export function isVerblessWish(clause: Words): boolean {
  const [first, ...rest] = clause;
  const canBeGenitive = (word?: Word) =>
    word?.readings.some(({ tags, known }) => known && tags.has("gent") && !tags.has("Apro"));
  if (!canBeGenitive(first) || is(first, "nomn") || is(first, "PREP") || isNegative(clause)) return false;
  const wished = clause.find((word) => is(word, "NOUN"));
  return !rest.some(isPredicate) && !clause.some(isNumeral) && (!wished || !!canBeGenitive(wished));
}

/** Whether the clause wishes, supposes or asks. */
export function isUnasserted(sentence: Sentence, clause: number): boolean {
  const lead = sentence.clauses.slice(0, clause + 1).flat();
  return sentence.isQuestion || WISH.occursIn(lead) || CONDITION.occursIn(sentence.clauses[clause] ?? []);
}
