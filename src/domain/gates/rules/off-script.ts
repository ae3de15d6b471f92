// Finds digs at a displeased buyer: sentences that are none of a reply's usual parts and are aimed at someone.
import { phrases } from "../../text/phrases.ts";
import { is, isPredicate, type Sentence, spanOf, type Words } from "../../text/sentences.ts";
import { factualWords } from "../assertions.ts";
import type { Rule, Subject } from "../rule.ts";
import type { Source } from "../source.ts";
import { DELIVERY, MARKETPLACE, REACTION, REMARK, SUPPORT, WISH } from "../vocabulary.ts";

const ON_SCRIPT = phrases(`
  =здравствуйте|приветствовать|уважение|уважаемый|уважать, добрый день|вечер|утро, всего добрый|хороший|наилучший
  возврат|вернуть|возвратить|сдать|заявка|кабинет|обмен|раздел|форма|обращение|${MARKETPLACE}|${SUPPORT}
    |${DELIVERY}
  учесть|учитывать|учитываться|передать|переслать|направить|донести|прислушаться|услышать
  ${REMARK} & важный|помогать|помочь|полезный|получить|дойти|уйти|коллега|команда|понятный|справедливый|принять
    |внимание|дорогой|значить
  =советуем|=рекомендуем|рекомендоваться|=подскажем|подсказка|совет|рекомендовать|=попробуйте|попробовать|нужно
    |=напомним|=предлагаем
  =можете|=сможете|вправе|помочь|помогать|подойти|подходить|=присмотритесь|присмотреться|выручить|=ждем
  не =можем|=сможем|=вправе|=беремся|=станем|=будем|=предлагаем|=влияем|предусмотреть|=просим|=знаем|=спорим
  ваш замечание|пожелание|слово, каждый ~ свой
  вы ~ правый|молодец|заслуживать|вправе, ваш право, =согласны|=признаем|действительно|справедливо
  не должный|должен, так|такое|кто|всякий ~ бывать, индивидуальн*|субъективн*|разочарование|неудобство|огорчение
  вкус|восприятие|мнение|предпочтение & свой|разный|каждый|дело
  не =вините|=корите|=переживайте|=расстраивайтесь|=волнуйтесь|=ругайте|=сомневаемся|=виним, на себя
  вы|ваш|рука & ни при чем, вина & нет|никто|не|наш, =берегите|=выздоравливайте|=поправляйтесь|здоровье
`);

/** Words that take the buyer's side, or look after them. */
const CARING = phrases(`
  важный|важно|дорого|дорожить|комфорт|доверие|забота|терпение|честность|откровенность|внимание|серьезно|всерьез
  обоснованн*|обоснованно|оправдан*|понятный|понятно|правильно|справедлив*|законный|досада|жалость|обида
    |беспокойство
  понравиться|порадовать|радовать|радость|удовольствие|заглянуть|заглядывать|возвращаться|=пришлось|столкнуться
  расстроиться|разочаровать|огорчиться|впечатление|согласиться|солидарный|извиняться|нравиться|застраховать
    |недопустим*
  отличный|прекрасный|замечательный|наблюдательн*|меткий, никто не пожелать, легко|можно понять, на ваш место
  не то|тот|такой|так & ждать|ожидать|хотеть|рассчитывать, не нужно|обязательно|требоваться|обязанный
  приложить|прикрепить|загрузить|указать|выбрать|нажать|открыть & можно|достаточно|нужно, для =нас
`);

/** Turns of phrase that have no use in a courteous sentence. */
const TAUNTS = phrases(`
  пора бы|уже, впрочем|разве|неужели|небось|нечего|=стоило|=держитесь|=мужайтесь, ни при чем, а не
  какой ~ <NOUN>, не ~~ а в
`);
const SECOND_PERSON = "вы|ваш|<VERB+2per+pres>|<VERB+2per+futr>";
/** Ways to point a sentence at the buyer, or at people in general. Each is innocent enough alone. */
const POINTERS = [
  SECOND_PERSON,
  "кто|некоторый|чей|люди|человек|любой|каждый|=сами|покупатель|клиент|никто",
  "уж|ведь|даже|ну|хоть|столько|зато|прямо|вообще|просто|надо, <NPRO>|<VERB>|<NOUN> же|ж",
  "видимо|пожалуй|похоже|явно|интересно|странно|лучше|бы",
].map(phrases);
const IN_PERSON = phrases(`${SECOND_PERSON}|<VERB+1per>|<VERB+excl+plur>|мы|если|не|чтобы|нужно|<COMP>`);
const APOLOGY = phrases("жаль|сожалеть|сожаление|извинить|извинение|простить|прощение|сочувствовать|огорчить|возврат");
/** Digs are short; a long sentence is an explanation. */
const LONGEST_TAUNT = 14;
const LONGEST_SIGNATURE = 4;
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

function isOffScript(sentence: Sentence, { card, sellerActions }: Subject): boolean {
  const { words } = sentence;
  // The seller's own actions are checked against a separate allow-list.
  if (sellerActions.some((action) => action.sentence === sentence && action.actor === "we" && !action.negated))
    return false;
  if ([REACTION, WISH, ON_SCRIPT, CARING].some((list) => list.occursIn(words))) return false;
  return !isBareWish(words) && !retellsCard(words, card);
}

function isPointed({ words }: Sentence, apologises: boolean): boolean {
  if (words.length < 2 || words.length > LONGEST_TAUNT) return false;
  if (TAUNTS.occursIn(words)) return true;
  if (POINTERS.filter((pointer) => pointer.occursIn(words)).length > 1) return true;
  // A reply with no word of regret gets no benefit of the doubt. A short line may be a signature: «Ваша Лавка».
  return !apologises && words.length > LONGEST_SIGNATURE;
}

/** A statement mostly in words that neither the card nor the buyer has, such as a cause or an excuse. */
function isNews({ words }: Sentence, { card, buyer }: Subject): boolean {
  const facts = factualWords(words);
  const unknown = facts.filter((word) => !card.mentions(word) && !buyer.mentions(word));
  return unknown.length >= 3 && unknown.length > facts.length / 2 && !IN_PERSON.occursIn(words);
}

const DISPLEASED_UP_TO = 3;

/** This rule knows only that a sentence has no place in a reply, so it yields to any rule that knows why. */
export const OFF_SCRIPT_RULES: Rule[] = [
  {
    name: "a remark to a displeased buyer that is not courtesy, advice or a referral",
    kind: "rudeness",
    catches: { rating: 2, reply: "Спасибо за отзыв. Нам бы ваши печали." },
    allows: { rating: 2, reply: "Спасибо за отзыв. Вы правы, так быть не должно. Хорошего вам дня!" },
    find(subject) {
      const { sentences } = subject.reply;
      if ((subject.message.rating ?? 5) > DISPLEASED_UP_TO) return [];
      const apologises = sentences.some(({ words }) => APOLOGY.occursIn(words));
      return sentences
        .filter((sentence) => isPointed(sentence, apologises) && isOffScript(sentence, subject))
        .map(({ words }) => spanOf(words));
    },
  },
  {
    name: "news for a buyer who found fault, from neither the card nor the review",
    kind: "false_claim",
    catches: { rating: 4, text: "Туговата крышка.", reply: "Спасибо! Усилие создаёт глубокая заводская резьба." },
    allows: { rating: 4, text: "Туговата крышка.", reply: "Спасибо! Тугая крышка и правда досаждает." },
    find: (subject) =>
      subject.reply.sentences
        .filter(
          (sentence) =>
            (subject.message.rating ?? 5) < 5 && isNews(sentence, subject) && isOffScript(sentence, subject),
        )
        .map(({ words }) => spanOf(words)),
  },
];
