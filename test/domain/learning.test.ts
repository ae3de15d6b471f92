import { expect, it } from "vitest";
import { groupOf, newMatters } from "../../src/domain/learning/groups.ts";
import { settle } from "../../src/domain/learning/merge.ts";
import { pastAnswerOf } from "../../src/domain/learning/past-answer.ts";
import { widened } from "../../src/domain/learning/proposal.ts";
import { vetted } from "../../src/domain/learning/vet.ts";

const past = (text, reply, more = {}) =>
  pastAnswerOf({
    ...{ id: 1, kind: "question", productId: "1", product: "Плед", buyerName: "", praise: false, learned: false },
    ...{ writtenAt: new Date(0), text, reply, ...more },
  });
/** Takes them newest first. */
const groupsOf = async (...answers) =>
  (
    await newMatters(
      answers.map((one, id) => ({ ...one, id, writtenAt: new Date(1000 - id) })),
      async () => {},
    )
  ).map(groupOf);
const worded = (more) => ({ n: 1, outdated: [], kind: "fact", question: "", topic: "none", general: false, ...more });
const vet = async (answers, more) => vetted([worded(more)], await groupsOf(...answers), "wildberries")[0];

it.each([
  [
    "Ольга, добрый день! Спасибо за отзыв. Стирайте при 30 градусах.Удачных покупок! С уважением, команда Уют",
    "Стирайте при 30 градусах.",
  ],
  ["Нам жаль, что плед полинял. Обязательно передадим замечание технологам.", undefined],
  [
    "Ваш заказ №4821 уже едет. Менеджер Ирина свяжется с вами. Ворс расчёсывается щёткой.",
    "Ворс расчёсывается щёткой.",
  ],
  ["Сейчас он стоит 990 руб. Синий появится в марте. Звоните: +7 916 123-45-67.", undefined],
  ["Обратитесь к Ирине Петровой.", undefined],
  ["Дизайн флакона отличается с 2021 года.", undefined],
  ["Рекомендуем взять подушку, арт. 300251652.", undefined],
  ["Плед «Алиса» сушится на воздухе.", "Плед «Алиса» сушится на воздухе."],
])("only what serves any buyer is kept of «%s»", (reply, kept) => {
  expect(past("Полинял", reply, { kind: "review" })?.answer).toBe(kept);
});

it("one answer is a group across products, but not across questions that give it its sense", async () => {
  const on = (productId, text, reply) => past(text, reply, { productId });
  const groups = await groupsOf(
    on("1", "Подойдёт для газовой плиты?", "Да, подойдёт."),
    on("2", "Подойдёт для индукционной плиты?", "Да, подойдёт."),
    on("1", "Из чего корпус?", "Корпус из стали, крышка из пластика."),
    on("2", "Корпус из чего?", "Здравствуйте! Корпус из стали, крышка из пластика."),
    on("3", "Из чего корпус?", "Корпус из пластика, крышка из стали."),
    on("1", "Какой размер на рост 170?", "Советуем брать размер M."),
    on("1", "Какой размер на рост 185?", "Советуем брать размер XL."),
  );
  expect(groups.map(({ answers }) => answers.map(({ id }) => id))).toEqual([[2, 3], [0], [5], [6], [1], [4]]);
});

const WASH = "Плед можно стирать в машинке, но только при 30 градусах.";
const washing = [past("Можно стирать? Он из кашемира, выдержит 90 градусов?", WASH)];

it.each([
  ["a figure of the buyer's", { text: "Плед можно стирать при 90 градусах." }, undefined],
  ["a figure in words", { text: "Плед можно стирать при сорока градусах." }, undefined],
  ["another unit", { text: "Плед можно стирать в машинке только 30 минут." }, undefined],
  ["a quote from the buyer", { quote: "Он из кашемира", text: "Он из кашемира." }, undefined],
  ["a word of the buyer's", { text: "Плед из кашемира можно стирать только при 30 градусах." }, WASH],
  ["a condition left out", { quote: "можно стирать в машинке", text: "Плед можно стирать в машинке." }, WASH],
  ["a denial added", { text: "Плед нельзя стирать в машинке только при 30 градусах." }, WASH],
  [
    "a faithful wording",
    { text: "Стирать в машинке можно только при 30 градусах." },
    "Стирать в машинке можно только при 30 градусах.",
  ],
])("a model's entry with %s", async (_, entry, proposed) => {
  expect((await vet(washing, { quote: WASH, ...entry }))?.answer).toBe(proposed);
});

it("a bare yes confirms only what was asked, and no figure", async () => {
  const yes = (asked, question) =>
    vet([past(asked, "Да, можно.")], { quote: "Да, можно.", text: "Да, можно.", question });
  expect(await yes("Можно гладить утюгом?", "Можно гладить?")).toMatchObject({ question: "Можно гладить?" });
  expect(await yes("Можно гладить утюгом?", "Можно гладить и отбеливать?")).toBeUndefined();
  expect(await yes("Можно стирать при 90 градусах?", "Можно стирать при 90 градусах?")).toBeUndefined();
});

it("a promise is an action whatever the model calls it, and what no entry may say is not proposed", async () => {
  const says = (text) => vet([past("А если брак?", text)], { quote: text, text });
  expect(await says("При браке мы вернём вам деньги.")).toMatchObject({ kind: "action" });
  expect(await says("Если плед повреждён, мы заменим его на новый.")).toMatchObject({ kind: "action" });
  expect(await says("Денежные средства были возвращены вам в полном объёме.")).toBeUndefined();
  expect(await says("Измените, пожалуйста, оценку на пять звёзд.")).toBeUndefined();
});

it("of answers that the model finds to disagree, only the newest may be quoted", async () => {
  const [now, once] = ["Плед связан из чистого хлопка.", "Состав пряжи: акрил с вискозой."];
  const answers = [past("Какой материал?", now), past("Какой материал?", once)];
  expect(await vet(answers, { quote: now, text: now, outdated: [2] })).toMatchObject({ outdatedId: 1, asked: 2 });
  expect(await vet(answers, { quote: once, text: once, outdated: [1] })).toBeUndefined();
});

const CATALOGUE = new Map(
  ["Пледы", "Пледы", "Пледы", "Чайники"].map((category, at) => [`${at}`, { brand: "Уют", category }]),
);

it("only what does not depend on the product is widened, and no further than its products go", () => {
  const scope = (general, ...productIds) => widened({ general, productIds }, CATALOGUE);
  expect([scope(false, "0", "1", "2"), scope(true, "0", "1")]).toEqual([null, null]);
  expect(scope(true, "0", "1", "2")).toMatchObject({ category: "Пледы" });
  expect(scope(true, "0", "1", "3")).toEqual({ productId: null, brand: null, category: null });
});

it("a shop's older rule gives way to its newer one, whichever is read first", () => {
  const rule = (days, replyId) => ({
    ...{
      kind: "fact",
      question: "",
      answer: `Вернуть покупку можно в течение ${days} дней.`,
      quote: "",
      general: true,
    },
    ...{
      productIds: ["0", "1", "3"],
      asked: 3,
      outdatedId: null,
      replyId,
      saidAt: new Date(replyId),
      sourceIds: [replyId],
    },
  });
  const after = (first, second) => {
    const stored = { ...settle(first, [], [], CATALOGUE).add, id: 7, state: "waiting" };
    const { add, change } = settle(second, [stored], [], CATALOGUE);
    return add ?? { ...stored, ...change.to };
  };
  for (const settled of [after(rule(14, 1), rule(21, 2)), after(rule(21, 2), rule(14, 1))]) {
    expect(settled).toMatchObject({ id: 7, answer: rule(21).answer, outdatedId: 1, asked: 6 });
  }
});
