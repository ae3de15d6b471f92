import { z } from "zod";
import { NO_DATA_MARKER } from "../../domain/gates/no-data.ts";
import type { Task } from "../../domain/models/routing.ts";
import type { Classification, Topic } from "../../domain/replies/classification.ts";
import { parseJson } from "../../domain/text/json.ts";

// Keyword rules and stock phrases in place of a language model. They exercise the pipeline and say nothing of quality.

const text = z.string().default("");
const dataSchema = z.object({
  площадка: text,
  товар: text,
  карточка: text,
  факты: z.array(z.string()).default([]),
  оценка: z.number().optional(),
  отзыв: text,
  вопрос: text,
  достоинства: text,
  недостатки: text,
  метки: text,
  имя: text,
  черновик: text,
  пожелание_продавца: text,
  замечания: z.array(z.string()).default([]),
  ответ: text,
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

function classify(data: Data): Classification {
  const words = [data.отзыв, data.достоинства, data.недостатки, data.метки].join("\n").toLowerCase();
  const topics = COMPLAINTS.filter(([, pattern]) => pattern.test(words)).map(([topic]) => topic);
  const rating = data.оценка ?? 5;
  if (topics.length === 0 && rating >= 4) return { sentiment: "positive", owner: "none", topics, alerts: [] };
  const owner = !topics.includes("delivery") ? "seller" : topics.length > 1 ? "both" : "marketplace";
  return { sentiment: rating <= 2 ? "negative" : "mixed", owner, topics, alerts: [] };
}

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

const greeting = ({ имя }: Data) => (имя ? `Здравствуйте, ${имя}!` : "Здравствуйте!");

function reply(data: Data, turn: number): string {
  const pick = (phrases: string[]) => phrases[turn % phrases.length];
  const { owner, topics } = classify(data);
  if (owner === "none") {
    return [greeting(data), pick(PHRASES.thanks), pick(PHRASES.glad), pick(PHRASES.farewell)].join(" ");
  }
  const aboutItem = topics.some((topic) => topic !== "delivery");
  return [
    greeting(data),
    pick(PHRASES.sorry),
    aboutItem && "Вы можете оформить возврат в личном кабинете.",
    topics.includes("delivery") && `По вопросу доставки напишите, пожалуйста, в поддержку ${data.площадка}.`,
    pick(PHRASES.noted),
  ]
    .filter(Boolean)
    .join(" ");
}

function rewrite(data: Data, turn: number): string {
  const sentences = data.черновик.split(/(?<=[.!?])\s+/);
  if (/короч|short/i.test(data.пожелание_продавца))
    return sentences.slice(0, Math.max(sentences.length - 1, 1)).join(" ");
  return data.вопрос ? `${data.черновик} Спасибо за вопрос!` : reply(data, turn);
}

const stems = (words: string) =>
  (
    words
      .toLowerCase()
      .replaceAll("ё", "е")
      .match(/\p{L}{4,}/gu) ?? []
  ).map((word) => word.slice(0, 5));

/** Answers with the line of the card, or the fact, whose name the question mentions. */
function answer(data: Data) {
  const asked = new Set(stems(data.вопрос));
  const title = new Set(stems(data.товар));
  const lines = [...data.карточка.split("\n"), ...data.факты].filter((line) => line.includes(":") && line.length < 500);
  const quote = lines.find((line) => {
    const name = stems(line.slice(0, line.indexOf(":"))).filter((stem) => !title.has(stem));
    return name.length > 0 && name.every((stem) => asked.has(stem));
  });
  return quote ? { quote, answer: `${greeting(data)} ${quote}.` } : { quote: "", answer: NO_DATA_MARKER };
}

/** What a well-behaved model might say. `fields` are those of the requested schema, and `turn` varies the wording. */
export function simulatedAnswer(task: Task, prompt: string, fields: string[], turn: number): string {
  const data = parseJson(dataSchema, prompt) ?? dataSchema.parse({});
  switch (task) {
    case "classify":
      return JSON.stringify(classify(data));
    case "reply":
      return reply(data, turn);
    case "rewrite":
      return rewrite(data, turn);
    case "question":
      return JSON.stringify(answer(data));
    case "verify":
      return JSON.stringify(Object.fromEntries(fields.map((field) => [field, null])));
  }
}
