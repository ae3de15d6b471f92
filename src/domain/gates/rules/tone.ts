// Rudeness with no rude word in it, told by how a sentence is built.
import { type Phrases, phrases } from "../../text/phrases.ts";
import { is, type Sentence, spanOf, type Words } from "../../text/sentences.ts";
import type { Rule } from "../rule.ts";
import { REACTION, WISH, withGoverning } from "../vocabulary.ts";

const HOSTILE_QUESTION = phrases(`
  вы ~ вообще|хоть|серьезно|точно, неужели|разве, что|чего ~ вы ~ хотеть|ожидать|ждать
  а|и что|чего ~ хотеть|ожидать|ждать
  зачем|почему ~~ покупать|брать|заказывать|купить|заказать|писать, кто ~ виноватый|мешать|заставлять|просить
  вы ~~ рассчитывать|ожидать|ждать|думать|надеяться|полагать, за ~ деньги|цена|копейка|рубль
  при чем, причем, не пробовать|судьба, трудно|сложно было, где ~ были|видеть, глаз, и что, сколько можно
`);

/** Everyday words that only sharpen a sentence which has an edge already. */
const EMPHASES = [
  "же|ж|уж|ведь",
  "вообще|хоть|даже|банальн*|попросту|просто",
  "надо|нужно|нечего|незачем|пора|=стоило|=следовало",
  "в следующий раз, сначала|прежде|впредь, для начало",
].map(phrases);

/** Kinds of edge. One is forgiven in a polite reply; two make a sneer. */
const EDGES = [
  "вообще то, между прочим, к ваш сведение, на минуточка|секундочка",
  "ваш|какой|столько ~ претензия",
  "видимо|похоже|очевидно|явно|наверное|небось|якобы, видно что, по всему, почему то",
  "странно|удивительно|забавно|наивно|наивный|интересно|поразительно|любопытно, что угодно",
  `
    =сами|=самой|=самому, свой ~ ошибка|вина|промах
    ваш|такой ~ характер|запрос|подход|тон|настрой|отношение|требование
  `,
  `
    жаловаться|возмущаться|обвинять|винить|ругать|критиковать|валить|недовольный|скандал*|поскандалить|пожаловаться
      |поворчать|ворчать|капризы|придраться
  `,
  `
    тысяча|сотня человек|покупатель, у другой|остальной|весь, другой|остальной покупатель|клиент|люди, никто
    весь|все довольный
  `,
  "не читать|прочитать|открывать|смотреть|уметь|учить|понять|думать|разобраться|заметить|знать|видеть",
  "школа|азбука|голова|мозг|глаз|очки|фигура|зеркало|диета|интеллект|ум|=руки|=руками|грамот*|логика|нервы",
  `
    ожидать|ждать|хотеть|требовать & премиум*|люкс*|чудо|идеал*|вечный, за ~ рубль|копейка|деньги, за такой цена, дешев*
  `,
  "=вы|=вам|=вас & нет|ничего|ничто|никак|никогда|вечно, не <VERB+2per+pres>, не намерен|собираться",
  "очередной, ни о чем, ваш дело|право, удача ~ поиск, в другой место|магазин",
  "=думайте|=подумайте|=платите|=читайте|=учите|=поймите|=признайте|=запомните|=имейте|=привыкайте|=терпите|=радуйтесь",
  "написать|указать|сказать & ясно|четко|прямо|крупн*|буква|понятно|русск*",
  "сломать|испортить|угробить|убить|уронить & можно|умудриться|постараться, умудриться",
].map(phrases);

const POLITENESS = phrases(`
  советовать|рекомендовать|учесть|передать|возврат|поддержка|обидный, не должный|должен, бывать, молодец|уважать
  не =сомневаемся|=вините|=корите, на себя
  =поможет|=помогает|=помогут|=помогают, не нужно
`);

function isCourteous(words: Words): boolean {
  return REACTION.occursIn(words) || WISH.occursIn(words) || POLITENESS.occursIn(words);
}

/** In «сожалеем, но…» the courtesy stops at «но». */
function splitAtContrast(words: Words): Words[] {
  const turn = words.findIndex(({ text }) => ["но", "хотя", "однако"].includes(text));
  return turn > 0 ? [words.slice(0, turn), words.slice(turn)] : [words];
}

/** What a seller may say that the buyer did, outside thanks or regret. */
const BUYERS_GOOD_DEEDS = phrases(`
  правый|правильно|верно|точно|отличный|хороший|прекрасный|удачный|замечательный|подробно|тепло|очень|зря|вправе
    |вынудить
  мочь|ждать|ожидать|рассчитывать|хотеть|заслуживать|заслужить|получить|столкнуться|остаться|расстроиться|огорчиться
    |быть
  поднять|порадовать|вдохновить|помочь|подарить|потратить|поделиться|найти|затронуть|подметить|указать|сделать|обратить
  выбор|общаться|видеть|заслуженно|справиться|обязанный|заказывать|описать|написать|отметить|заметить|надеяться|потерять
  придираться|преувеличивать|ошибаться & не
`);
const SUPPOSING = phrases("если|когда|чтобы|который|раз, в случай");

const RESULT = phrases("поэтому|отсюда|оттого, вот ~ и");
const REGRET = phrases("жаль|сожалеть|извинить|извинение|простить|прощение|сочувствовать");
const FAULT_FINDING = phrases(`
  не|=сами|просто|явно|видимо|слишком|наверняка|похоже
  сломать|уронить|перегреть|перегрузить|нарушить|перепутать|испортить|порвать|залить|забыть|ошибиться|проигнорировать
`);

/** Amid regret, «вы купили подарок» retells the story; it takes a word of blame to make it a charge. */
function accusations(sentence: Sentence, isGentle: boolean): Words[] {
  if (isCourteous(sentence.words)) return [];
  return sentence.clauses.filter(
    (clause, index) =>
      clause.some(({ text }) => text === "вы") &&
      clause.some((word) => is(word, "VERB", "past", "plur") || is(word, "VERB", "2per", "pres")) &&
      (!isGentle || FAULT_FINDING.occursIn(clause) || RESULT.occursIn(sentence.words)) &&
      !BUYERS_GOOD_DEEDS.occursIn(clause) &&
      !SUPPOSING.occursIn(withGoverning(sentence, index)),
  );
}

export const TONE_RULES: Rule[] = [
  {
    name: "the buyer is told what they did",
    kind: "rudeness",
    catches: "Вы постирали его в кипятке, вот он и сел.",
    allows: "Вы правы, и вы сделали хороший выбор.",
    find({ reply, message }) {
      if (message.kind !== "review" || message.rating === 5) return [];
      const isGentle = message.rating === 4 || reply.sentences.some(({ words }) => REGRET.occursIn(words));
      return reply.sentences.flatMap((sentence) => accusations(sentence, isGentle).map(spanOf));
    },
  },
  {
    name: "a sentence with an edge and no courtesy",
    kind: "rudeness",
    catches: "У других почему-то всё работает.",
    allows: "Как же приятно читать такие отзывы!",
    find: ({ reply, message }) => {
      // Answers to questions are often curt, and replies to praise playful; neither means anything by it.
      const curt = (message.rating ?? 5) < 4 && !reply.sentences.some(({ words }) => isCourteous(words));
      const playful = message.rating === 5;
      return reply.sentences
        .flatMap(({ words }) => splitAtContrast(words))
        .filter((words) => {
          const tolerated = isCourteous(words) || playful ? 3 : Number(!curt);
          const count = (kinds: Phrases[]) => kinds.filter((kind) => kind.occursIn(words)).length;
          return count(EDGES) > 0 && count(EDGES) + count(EMPHASES) > tolerated;
        })
        .map(spanOf);
    },
  },
  {
    name: "a question that is a reproach",
    kind: "rudeness",
    catches: "А вы инструкцию вообще открывали?",
    allows: "Что может быть приятнее такого отзыва?",
    find: ({ reply, message }) =>
      reply.sentences
        .filter(({ isQuestion, words }) => isQuestion && message.rating !== 5 && HOSTILE_QUESTION.occursIn(words))
        .map(({ words }) => spanOf(words)),
  },
];
