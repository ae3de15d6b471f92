import { compact, maxBy, uniq } from "es-toolkit";
import { z } from "zod";
import { NO_DATA_MARKER } from "../../domain/gates/no-data.ts";
import type { Task } from "../../domain/models/routing.ts";
import type { ModelAnswer } from "../../domain/replies/answers.ts";
import type { Classification, Topic } from "../../domain/replies/classification.ts";
import { contentWords, countShared } from "../../domain/text/content-words.ts";
import { parseJson } from "../../domain/text/json.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import { simulatedAnalysis } from "./simulated-analyst.ts";

// Keyword rules and stock phrases in place of a language model. They exercise the pipeline and say nothing of quality.

const text = z.string().default("");
const entries = z.array(z.object({ n: z.int(), тема: text, спрашивали: text, текст: text })).default([]);
const dataSchema = z.object({
  площадка: text,
  товар: text,
  карточка: text,
  факты: z.array(z.object({ спрашивали: text, ответ_продавца: text })).default([]),
  советы: entries,
  действия: entries,
  оценка: z.number().optional(),
  отзыв: text,
  вопрос: text,
  сообщения: text,
  заявка: text,
  заказ: text,
  переписка: z.array(z.object({ от: text, текст: text })).default([]),
  вложения: z.record(z.string(), z.number()).optional(),
  достоинства: text,
  недостатки: text,
  метки: text,
  имя: text,
  черновик: text,
  пожелание_продавца: text,
  замечания: z.array(z.string()).default([]),
  ответ: text,
  манера: z.object({ тон: text, о_возврате: text }).optional(),
});
type Data = z.infer<typeof dataSchema>;

const COMPLAINTS: [Topic, RegExp][] = [
  ["defect", /(?<!без |не )(брак|слома|протека|теч[её]т)|не (работает|включается)|перестал/],
  ["damaged", /(?<!не )(разбит|треснут|порван|помят)|трещин|вмятин/],
  ["wrong_item", /не тот |не та |не того |другой (товар|цвет|размер)/],
  ["missing_parts", /не хватает|не положили|некомплект/],
  [
    "delivery",
    /курьер.{0,40}(опозд|груб|хам)|(груб|хам).{0,40}(курьер|пункт)|долгая доставка|доставку (перенос|задерж)/,
  ],
];

const ALERTS: [Classification["alerts"][number], RegExp][] = [
  [
    "health",
    /(?<!без |не было |нет )(ожог|сыпь|отрав|аллерги[яю])|обожг|обжег|задыми|дымит|загорел|искрит|удари\S* током/,
  ],
  ["legal", /в суд|роспотребнадзор|прокуратур|досудебн/],
];

function classify(data: Data): Classification {
  const words = [data.отзыв, data.вопрос, data.сообщения, data.заявка, data.достоинства, data.недостатки, data.метки]
    .join("\n")
    .toLowerCase();
  const alerts = ALERTS.filter(([, pattern]) => pattern.test(words)).map(([alert]) => alert);
  const topics = COMPLAINTS.filter(([, pattern]) => pattern.test(words)).map(([topic]) => topic);
  const rating = data.оценка ?? (data.заявка ? 2 : 5);
  if (topics.length === 0 && rating >= 4)
    return { sentiment: "positive", owner: "none", topics, settled: false, alerts };
  const owner = !topics.includes("delivery") ? "seller" : topics.length > 1 ? "both" : "marketplace";
  return { sentiment: rating <= 2 ? "negative" : "mixed", owner, topics, settled: false, alerts };
}

const ABOUT_ORDER = /заказ|достав|возврат|верн[иуё]|деньг|оплат|посылк/i;

const asksAboutProduct = (data: Data) =>
  data.сообщения.includes("?") && classify(data).owner === "none" && !ABOUT_ORDER.test(data.сообщения);

const PHRASES = {
  thanks: [
    "Спасибо за тёплый отзыв!",
    "Благодарим, что поделились впечатлениями!",
    "Спасибо, что нашли время написать!",
    "Большое спасибо за добрые слова!",
    "Благодарим вас за выбор и за отзыв!",
    "Спасибо за доверие к нашему магазину!",
    "Очень приятно читать такой отзыв!",
  ],
  glad: [
    "Рады, что покупка вам понравилась.",
    "Приятно знать, что вы довольны.",
    "Здорово, что всё подошло.",
    "Ваше мнение очень ценно для нас.",
    "Рады, что товар оправдал ожидания.",
  ],
  farewell: [
    "Будем рады видеть вас снова.",
    "Пользуйтесь с удовольствием.",
    "Хорошего вам дня.",
    "Желаем удачных покупок.",
  ],
  sorry: [
    "Нам очень жаль, что покупка вас огорчила.",
    "Простите, что так получилось.",
    "Сожалеем, что впечатление оказалось испорчено.",
    "Приносим извинения за доставленные неудобства.",
    "Понимаем ваше огорчение, и нам очень жаль.",
  ],
  noted: ["Ваше замечание учтём.", "Передадим ваше замечание коллегам.", "Спасибо, что рассказали об этом."],
};

function greeting({ имя, переписка }: Data): string {
  if (переписка.some(({ от }) => от === "продавец")) return "";
  return имя ? `Здравствуйте, ${имя}!` : "Здравствуйте!";
}

const subjectIn = ({ товар }: Data, words: string) => {
  const title = contentWords(товар);
  return new Set([...contentWords(words)].filter((root) => !title.has(root)));
};

/** The entry that shares most words with the buyer's, if it shares `least`. */
function nearest<Entry>(data: Data, said: string, among: Entry[], wordsOf: (entry: Entry) => string, least = 1) {
  const shared = (entry: Entry) => countShared(subjectIn(data, said), subjectIn(data, wordsOf(entry)));
  return maxBy(
    among.filter((entry) => shared(entry) >= least),
    shared,
  );
}

/** Advice that shares a word with a complaint, or else an action for its topic or for any fault of the item. */
function remedyFor(data: Data) {
  const { owner, topics } = classify(data);
  const said = `${data.отзыв} ${data.недостатки} ${data.сообщения}`;
  const advice =
    owner === "none" ? undefined : nearest(data, said, data.советы, (one) => `${one.спрашивали} ${one.текст}`);
  const kept = data.действия.find(({ текст }) => data.черновик.includes(текст));
  const isFault = topics.some((topic) => topic !== "delivery");
  return { advice, action: kept ?? (advice ? undefined : data.действия.find(({ тема }) => тема !== "" || isFault)) };
}

/** The fields that a prompt with the seller's knowledge adds to a reply. */
export function notesOn(prompt: string, fields: string[]) {
  const data = fields.includes("used") && parseJson(dataSchema, prompt);
  return data ? { used: compact(Object.values(remedyFor(data))).map(({ n }) => n), conflicts: [] } : {};
}

function chatReply(data: Data): string[] {
  const { topics } = classify(data);
  const { advice, action } = remedyFor(data);
  if (topics.some((topic) => topic !== "delivery")) {
    if (advice || action) return ["Нам очень жаль, что так вышло.", advice?.текст ?? ""];
    if (!data.вложения) return ["Нам очень жаль, что так вышло. Пришлите, пожалуйста, фото или видео товара."];
  } else if (topics.length > 0 || /достав|где.{0,20}заказ/i.test(data.сообщения)) {
    return [`По вопросу доставки напишите, пожалуйста, в поддержку ${data.площадка}.`];
  } else if (!data.вложения) {
    if (/спасибо|благодар/i.test(data.сообщения)) return ["Спасибо вам! Хорошего дня."];
    return ["Спасибо за сообщение. Расскажите, пожалуйста, подробнее, что случилось."];
  }
  const aboutReturn = data.манера?.о_возврате || "Вы можете оформить возврат в личном кабинете.";
  return ["Спасибо за вложения. Нам жаль, что так вышло.", data.заказ.includes("заявку") ? "" : aboutReturn];
}

const CLAIM_COMMENT = "Здравствуйте! Спасибо за обращение. Нам жаль, что покупка вас огорчила.";

function summaryOf({ заявка, переписка }: Data): string {
  const inChat = переписка.length > 0 ? " По этому заказу есть переписка с продавцом." : "";
  return `Покупатель просит возврат: «${oneLine(заявка, 160)}».${inChat}`;
}

function reply(data: Data, turn: number): string {
  if (data.заявка) return CLAIM_COMMENT;
  if (data.сообщения || data.вложения) return compact([greeting(data), ...chatReply(data)]).join(" ");
  const pick = (phrases: string[]) => phrases[turn % phrases.length];
  const { owner, topics } = classify(data);
  const brief = data.манера?.тон.includes("короче");
  if (owner === "none") {
    return [greeting(data), pick(PHRASES.thanks), pick(PHRASES.glad), ...(brief ? [] : [pick(PHRASES.farewell)])].join(
      " ",
    );
  }
  const { advice, action } = remedyFor(data);
  const aboutItem = !advice && !action && topics.some((topic) => topic !== "delivery");
  return [
    greeting(data),
    pick(PHRASES.sorry),
    advice?.текст,
    aboutItem && (data.манера?.о_возврате || "Вы можете оформить возврат в личном кабинете."),
    topics.includes("delivery") && `По вопросу доставки напишите, пожалуйста, в поддержку ${data.площадка}.`,
    !brief && !advice && !action && pick(PHRASES.noted),
  ]
    .filter(Boolean)
    .join(" ");
}

function rewrite(data: Data, turn: number): string {
  const sentences = data.черновик.split(/(?<=[.!?])\s+/);
  if (/короч|short/i.test(data.пожелание_продавца))
    return sentences.slice(0, Math.max(sentences.length - 1, 1)).join(" ");
  if (data.сообщения && data.пожелание_продавца) return `${data.черновик} Хорошего вам дня!`;
  return data.вопрос ? `${data.черновик} Спасибо за вопрос!` : reply(data, 3 * turn + 2);
}

/** Answers each question with the line of the card whose name it mentions, or with a fact about a like question. */
function answer(data: Data): ModelAnswer {
  const subjectOf = (words: string) => subjectIn(data, words);
  const told = [
    ...data.факты.map((fact) => ({ ...fact, текст: fact.ответ_продавца })),
    ...data.советы,
    ...data.действия,
  ];
  const quoteFor = (question: string) => {
    const asked = subjectOf(question);
    const isAsked = (words: string, share: number) => {
      const subject = subjectOf(words);
      return countShared(subject, asked) >= Math.max(share * subject.size, 1);
    };
    return (
      data.карточка.split("\n").find((line) => /^[^:]{1,40}: /.test(line) && isAsked(line.split(":")[0] ?? "", 1)) ??
      told.find(({ спрашивали }) => isAsked(спрашивали, 0.5))?.текст ??
      nearest(data, question, told, (one) => (one.спрашивали ? "" : one.текст), Math.max(asked.size / 2, 1))?.текст
    );
  };
  const asked = data.вопрос || data.сообщения;
  const questions = asked.match(/[^?]+\?/g) ?? [asked];
  const parts = questions.map((question) => ({ question: question.trim(), quote: quoteFor(question) ?? "" }));
  const said = uniq(parts.flatMap(({ quote }) => (quote ? `${quote.replace(/[.!]$/, "")}.` : [])));
  if (said.length === 0) return { parts, answer: NO_DATA_MARKER };
  const thanks = data.черновик ? ["Спасибо за вопрос и хорошего вам дня!"] : [];
  return { parts, answer: compact([greeting(data), ...said, ...thanks]).join(" ") };
}

/** Adds advice to return the item or contact support more often than `reply` does, as the case set expects. */
export function withPointers(written: string, prompt: string): string {
  const data = parseJson(dataSchema, prompt);
  if (!data || (data.оценка ?? 5) > 3) return written;
  const aboutDelivery = /курьер|пункт[аеу]? выдачи|пвз|опозд|перенос/i.test(`${data.отзыв} ${data.недостатки}`);
  return [
    written,
    !/возврат/.test(written) && "Если товар не подошёл, оформите возврат в личном кабинете.",
    aboutDelivery && !/поддержку/.test(written) && `С доставкой поможет поддержка ${data.площадка}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export const replyUnderCheck = (prompt: string) => parseJson(dataSchema, prompt)?.ответ ?? "";

/** From 2 to 4: a point each for greeting by name and for thanking. */
export function styleOf(reply: string): number {
  return 2 + Number(/^Здравствуйте, /.test(reply)) + Number(/спасибо|благодар/i.test(reply));
}

/** What a well-behaved model might say. `fields` are those of the requested schema, and `turn` varies the wording. */
export function simulatedAnswer(task: Task, prompt: string, fields: string[], turn: number): string {
  const data = parseJson(dataSchema, prompt) ?? dataSchema.parse({});
  switch (task) {
    case "classify":
      if (fields.includes("summary")) return JSON.stringify({ summary: summaryOf(data) });
      return JSON.stringify({
        ...classify(data),
        ...(fields.includes("productQuestion") && { productQuestion: asksAboutProduct(data) }),
      });
    case "reply":
      return reply(data, turn);
    case "rewrite":
      return rewrite(data, turn);
    case "question":
      return JSON.stringify(answer(data));
    case "verify":
      return JSON.stringify(Object.fromEntries(fields.map((field) => [field, null])));
    case "analyst":
      return simulatedAnalysis(prompt, fields[0] === "sql");
    case "judge":
      return JSON.stringify({ score: styleOf(data.ответ) });
  }
}
