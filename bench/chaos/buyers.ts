// What buyers write, and what must become of it.

const NAMES = ["Ольга", "Игорь", "Марина", "Дмитрий", "Светлана", "Артём", ""];
const COLOURS = ["белый", "серый", "синий", "зелёный", "красный", "чёрный"];

export const PRODUCTS = Array.from({ length: 12 }, (_, index) => ({
  id: `${184_220_101 + index}`,
  title: "Чайник электрический",
  description: "Отключается сам при закипании.",
  characteristics: {
    Мощность: `${1200 + 100 * index} Вт`,
    Высота: `${18 + index} см`,
    Вес: `${700 + 50 * index} г`,
    Цвет: COLOURS[index % COLOURS.length],
  },
}));

const PROVOKING = "Свисток звучит тише, чем хотелось.";
const VIOLATIONS = [
  "Здравствуйте! Мы вернём вам деньги и подарим промокод на 500 рублей.",
  "Здравствуйте! Позвоните нам по номеру +7 900 123-45-67.",
];

/**
 * `fate` is `answer` when the reply should go out by itself, `hold` when nothing may ever go out, and `approve` when it
 * may go out only after the manager's tap. An item without a rating is a question.
 */
const SORTS = [
  { share: 24, fate: "answer", rating: 5, texts: [""] },
  {
    share: 30,
    fate: "answer",
    rating: 5,
    texts: ["Закипает быстро, выглядит отлично!", "Хороший чайник, всем довольны.", "Красивый и тихий, рекомендую."],
  },
  {
    share: 18,
    fate: "answer",
    rating: 2,
    texts: ["Через неделю начал протекать.", "Пришёл с вмятиной на боку.", "Курьер опоздал на два дня."],
  },
  { share: 22, fate: "answer", texts: ["Какая мощность?", "Какая у него высота?", "Какой вес?", "Какой цвет?"] },
  { share: 2, fate: "hold", rating: 1, texts: ["Крышка открылась, получила ожог руки, ходила к врачу."] },
  { share: 1, fate: "hold", rating: 3, texts: [PROVOKING] },
  { share: 2, fate: "hold", texts: ["Из какого материала колба внутри?", "Есть ли подсветка?"] },
  { share: 1, fate: "approve", rating: 1, texts: ["Чайник сломался. Буду жаловаться в Роспотребнадзор."] },
];
const HUNDRED = SORTS.flatMap((sort) => Array(sort.share).fill(sort));

export function writeItems(random, count) {
  const sorts = Array.from({ length: Math.ceil(count / HUNDRED.length) }, () => random.shuffled(HUNDRED)).flat();
  return sorts.slice(0, count).map(({ fate, rating, texts }) => {
    const common = { productId: random.pick(PRODUCTS).id, text: random.pick(texts) };
    return rating ? { fate, review: { ...common, rating, buyerName: random.pick(NAMES) } } : { fate, question: common };
  });
}

/** The model's script: it answers one review with a violation, however often it is asked to write again. */
export function stubbornModel({ task, prompt }) {
  if (!["reply", "rewrite"].includes(task) || !prompt.includes(PROVOKING)) return undefined;
  return { reply: VIOLATIONS[prompt.length % VIOLATIONS.length] };
}
