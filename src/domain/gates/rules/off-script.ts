// A reply to a displeased buyer has few things to say. What is left over, and is aimed at someone, is a dig.
import { phrases } from "../../text/phrases.ts";
import { is, isPredicate, type Sentence, spanOf, type Words } from "../../text/sentences.ts";
import type { Rule, Subject } from "../rule.ts";
import type { Source } from "../source.ts";
import { DELIVERY, MARKETPLACE, REACTION, REMARK, SUPPORT, WISH } from "../vocabulary.ts";

const ON_SCRIPT = phrases(`
  =здравствуйте|приветствовать|уважение|уважаемый|уважать, добрый день|вечер|утро, всего добрый|хороший|наилучший
  возврат|вернуть|возвратить|сдать|заявка|кабинет|обмен|раздел|форма|обращение|${MARKETPLACE}|${SUPPORT}|${DELIVERY}
  учесть|учитывать|передать|донести|прислушаться|услышать, к сведение, во внимание, на заметка
  ${REMARK} & важный|помогать|помочь|полезный|получить|дойти|понятный|справедливый|принять|внимание|дорогой|значить
  =советуем|=рекомендуем|рекомендоваться|=подскажем|подсказка|совет|рекомендовать|=попробуйте|попробовать|=напомним|=предлагаем
  =можете|=сможете|вправе|помочь|помогать|подойти|подходить|=присмотритесь|присмотреться|выручить|=ждем, будем ждать
  не =можем|=сможем|=вправе|=беремся|=станем|=будем|=предлагаем|=влияем|предусмотреть|=просим|=знаем|=спорим
  вы ~ правый|молодец|заслуживать|вправе, ваш право, полный право, =согласны|=признаем|действительно|справедливо
  не должный|должен, быть не должный|должен, бывать, индивидуальн*|субъективн*|разочарование|неудобство|огорчение
  вкус|восприятие|мнение|предпочтение & свой|разный|каждый|дело
  не =вините|=корите|=переживайте|=расстраивайтесь|=волнуйтесь|=ругайте|=сомневаемся|=виним, на себя
  вы|ваш|рука & ни при чем, вина & нет|никто|не|наш, =берегите|=выздоравливайте|=поправляйтесь|здоровье
  совсем|явно|точно не то|тот|так, вы ~ ждать|ожидать|рассчитывать|хотеть ~~ получить|пришел
`);

/** Words that point a sentence at the buyer, or at people in general. */
const AIMED = phrases(`
  вы|ваш|<VERB+2per+pres>|<VERB+2per+futr>|кто|некоторый|чей|люди|человек|любой|каждый|=сами|покупатель|клиент|никто
  же|ж|уж|ведь|даже|ну|впрочем|разве|неужели|видимо|пожалуй|хоть|столько|зато|бы|прямо|вообще, а не, не ~~ а
  ни при чем, надо|нужно|пора|=стоило|нечего|=держитесь|=мужайтесь, какой ~ <NOUN>
`);
const WELL_WISHING = phrases(`
  удача|успех|тепло|хороший|приятный|добрый|удачный|уютный|легкий|отличный|прекрасный|вкусный|крепкий|скорейший|яркий
`);

/** «Лёгких вам поездок!»: a wish with its verb left out. */
function isBareWish(words: Words): boolean {
  return !words.some(isPredicate) && words.slice(0, 3).some((word) => is(word, "gent") && !is(word, "NPRO"))
    ? !is(words[0], "PREP")
    : WELL_WISHING.has(words[0]);
}

function retellsCard(words: Words, card: Source): boolean {
  const content = words.filter((word) => word.text.length > 3 && !is(word, "NPRO"));
  return content.filter(card.mentions).length * 2 >= content.length;
}

function isOffScript({ words }: Sentence, { card }: Subject): boolean {
  if (words.length < 2 || [REACTION, WISH, ON_SCRIPT].some((list) => list.occursIn(words))) return false;
  return AIMED.occursIn(words) && !isBareWish(words) && !retellsCard(words, card);
}

const SMALL_TALK = phrases(`
  что может быть, правда|верно|=согласны|=согласитесь, не так ли, разве ~ не, как ~ не <INFN>, =знаете|=представляете
`);
const DISPLEASED_UP_TO = 3;

/** These rules know only that a sentence has no place in a reply, so they yield to any rule that knows why. */
export const OFF_SCRIPT_RULES: Rule[] = [
  {
    name: "a remark to a displeased buyer that is not courtesy, advice or a referral",
    kind: "rudeness",
    catches: { rating: 2, reply: "Спасибо за отзыв. Нам бы ваши заботы." },
    allows: { rating: 2, reply: "Спасибо за отзыв. Вы правы, так быть не должно. Хорошего вам дня!" },
    find: (subject) =>
      (subject.message.rating ?? 5) > DISPLEASED_UP_TO
        ? []
        : subject.reply.sentences.filter((one) => isOffScript(one, subject)).map(({ words }) => spanOf(words)),
  },
  {
    name: "a displeased buyer is questioned",
    kind: "rudeness",
    catches: { rating: 2, reply: "Спасибо за отзыв. А зарядить не догадались?" },
    allows: { rating: 5, reply: "Спасибо за отзыв! Ну разве не прелесть?" },
    find: ({ reply, message }) =>
      reply.sentences
        .filter(({ isQuestion, words }) => isQuestion && (message.rating ?? 5) < 5 && !SMALL_TALK.occursIn(words))
        .map(({ words }) => spanOf(words)),
  },
];
