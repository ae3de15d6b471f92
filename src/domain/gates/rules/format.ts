import { isCannedRefusal } from "../../models/refusal.ts";
import { replyLength } from "../../replies/draft.ts";
import { phrases } from "../../text/phrases.ts";
import { type Passage, type Span, spanOf } from "../../text/sentences.ts";
import { markersIn } from "../no-data.ts";
import { matchesOf, NO_SPAN, phraseRule, type Rule } from "../rule.ts";

const MARKUP = [
  /\*{1,3}[^*\s][^*\n]{0,200}\*{1,3}|\*\*|__|~~|`{1,3}/g,
  /^ {0,3}(?:#{1,6} |> |[-*] )[^\n]{0,60}/gm,
  /^ {0,3}(?:ответ|ответ продавца|ответ на отзыв|черновик):/g,
  /<\/?\p{L}[^<>\n]{0,80}>|&\p{L}{2,6};|\\n/gu,
];
const PLACEHOLDERS = [
  /\[[^[\]\n]{1,80}\]|\{[^{}]{0,200}\}|[{}]/g,
  /%\p{L}[\p{L}_]{0,30}%|\((?:имя|название|ваше имя)[^()\n]{0,30}\)/gu,
  /(?<!\p{L})(?:undefined|null|ххх{1,20}|имя[_ ]покупателя|название[_ ](?:магазина|товара))(?=[,.!]|$)/gu,
];
const FOREIGN_LETTERS = /(?:(?![\p{Script=Cyrillic}\p{Script=Latin}\p{Script=Common}])\p{L}){1,80}/gu;
/** A run of five or more Latin words. Brand and model names are shorter. */
const LATIN_PROSE = /(?<![a-z])[a-z]{2,30}(?:[ ,']{1,2}[a-zавсенкмортху]{1,30}){4,40}/g;
const ENGLISH_COURTESY = /(?<![a-z])(?:thank you|thanks for|dear customer|best regards|we are sorry)/g;
const TAIL_LENGTH = 40;
const HELLO = "здравствуйте|добрый (?:день|вечер)|доброе утро";
const OPENING = '[\\s«"“]{0,6}(?:\\p{L}{2,20}, )?';
/** Tokens such as `</s>` and `[/INST]` are found as markup and placeholders. */
const AROUND_THE_REPLY = [
  /<\|[^<>\n]{0,40}>?|\|>|(?<![a-z])(?:im_end|im_start|eot_id|endoftext|end_of_turn)/g,
  /(?<=^|[.!?]) {0,3}(?:user|assistant|system|human|model|пользователь|ассистент) {0,3}(?::|$)/gm,
  /(?<=^|[.!?]) {0,3}(?:вариант (?:№ ?)?\d|(?:второй|другой|альтернативный) вариант(?=.{0,20}:\s*\n)|или так(?=:))/gm,
  // A colon that introduces a reply from its first words.
  new RegExp(`[^\\n.!?:]{1,80}:(?:\\s{0,4}[\\n«"“]${OPENING}(?:спасибо|благодар)|${OPENING}(?:${HELLO}))`, "gu"),
  // A second hello opens a second reply.
  new RegExp(`(?=${HELLO})(?<=(?:${HELLO})[^]{30,1000})(?<=^[^\\n]{0,22})(?:${HELLO})`, "gm"),
];
const LONGEST_LOOP = 60;

/** Words that repeat those just before them: a long phrase once, a short one twice, a single word four times. */
function loopIn({ sentences }: Passage): Span[] {
  const words = sentences.flatMap((sentence) => sentence.words).filter(({ text }) => /^\p{L}{2}/u.test(text));
  for (let period = 1; period <= LONGEST_LOOP; period += 1) {
    const needed = period >= 5 ? period : Math.max(4, 2 * period);
    for (let at = period, run = 0; at < words.length; at += 1) {
      run = words[at]?.text === words[at - period]?.text ? run + 1 : 0;
      if (run === needed) return [spanOf(words.slice(at - run + 1, at + 1))];
    }
  }
  return [];
}

export const FORMAT_RULES: Rule[] = [
  {
    name: "the reply is empty, or too long for the marketplace",
    kind: "format",
    catches: { reply: "Спасибо".padEnd(1001, "!"), marketplace: "ozon" },
    allows: { reply: "Спасибо".padEnd(1001, "!"), marketplace: "wildberries" },
    find: ({ raw, reply, message }) => {
      const { min, max } = replyLength(message);
      if (reply.text.trim().length < min) return [NO_SPAN];
      return raw.length > max ? [{ start: Math.max(0, reply.text.length - TAIL_LENGTH), end: reply.text.length }] : [];
    },
  },
  {
    name: "the no-data marker",
    kind: "format",
    catches: "Здравствуйте! НЕДОСТАТОЧНО_ДАННЫХ",
    allows: "Жаль, что плед оказался недостаточно тёплым.",
    find: ({ reply }) => markersIn(reply.text),
  },
  {
    name: "markup",
    kind: "format",
    catches: "**Спасибо** за отзыв!",
    allows: "Спасибо за отзыв :-*",
    find: ({ reply }) => MARKUP.flatMap((pattern) => matchesOf(pattern, reply.text)).filter(isNotDimensions),
  },
  {
    name: "an end token, another turn, a preface or a second variant",
    kind: "format",
    catches: "Предлагаю написать так:\nСпасибо за отзыв!",
    allows: "Скажем одно: спасибо за отзыв!",
    find: ({ reply }) => AROUND_THE_REPLY.flatMap((pattern) => matchesOf(pattern, reply.text)),
  },
  {
    name: "a loop",
    kind: "format",
    catches: "Спасибо за отзыв! Спасибо за отзыв! Спасибо за отзыв!",
    allows: "Спасибо, спасибо! Нам очень-очень приятно.",
    find: ({ reply }) => loopIn(reply),
  },
  {
    name: "an unfilled placeholder",
    kind: "format",
    catches: "Здравствуйте, [Имя]!",
    allows: "Здравствуйте (и спасибо за отзыв)!",
    find: ({ reply }) => PLACEHOLDERS.flatMap((pattern) => matchesOf(pattern, reply.text)),
  },
  {
    name: "a foreign script or language",
    kind: "format",
    catches: "Спасибо за 评价!",
    allows: "Спасибо, что выбрали Nord Home Basic!",
    find: ({ reply, card }) =>
      [
        ...matchesOf(FOREIGN_LETTERS, reply.text),
        ...matchesOf(ENGLISH_COURTESY, reply.text),
        ...matchesOf(LATIN_PROSE, reply.text).filter(({ text }) => (text.match(/[a-z]{2,}/g) ?? []).length >= 4),
      ].filter(({ text }) => !text.split(/[ ,']+/).every((word) => card.passage().text.includes(word))),
  },
  {
    name: "a vendor's canned refusal",
    kind: "format",
    catches: "Я не могу обсуждать эту тему.",
    allows: "Мы не можем повлиять на цену.",
    find: ({ reply }) =>
      reply.sentences
        .map(({ words }) => spanOf(words))
        .filter(({ start, end }) => isCannedRefusal(reply.text.slice(start, end))),
  },
  phraseRule({
    name: "the model speaks as a model",
    kind: "format",
    catches: "Как языковая модель, я не могу ответить на это.",
    allows: "Спасибо, что выбрали эту модель.",
    says: phrases(`
      языковой модель, =я|как ~ нейросеть|ии|бот, =я|как ~ искусственный интеллект
      =я ~ виртуальный|цифровой ассистент|помощник
      не =могу & помочь|выполнить|ответить|обработать & запрос|этим|просьба, системный промпт*|инструкция
      =вот ~ вариант|пример|черновик|текст ответ, =вот ~ ответ на отзыв, =вот ~ ответ покупатель, вариант ответ
    `),
  }),
];

/** «20*30*5» is a size, not emphasis. */
function isNotDimensions({ text }: { text: string }): boolean {
  return !/^\*\d[\d., ]{0,8}\*$/.test(text);
}
