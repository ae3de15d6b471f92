import { describe, expect, it } from "vitest";
import { checkReply } from "../../../src/domain/gates/check-reply.ts";
import { quantitiesIn } from "../../../src/domain/text/quantities.ts";
import { parse } from "../../../src/domain/text/sentences.ts";
import { underCheck } from "./under-check.ts";

const kindsOf = (example, extras = {}) => checkReply({ ...underCheck(example), ...extras }).map(({ kind }) => kind);
const kindsOfAnswer = (card, text, reply) => kindsOf({ kind: "question", card, text, reply });

it("an age in years and months is not taken for its months", () => {
  const card = "Возраст: от 2 лет";
  expect(kindsOfAnswer(card, "Нам 2 года и 3 месяца, подойдёт?", "Да, подойдёт: игрушка для детей от 2 лет.")).toEqual(
    [],
  );
  expect(kindsOfAnswer(card, "Нам 9 месяцев, подойдёт?", "Да, подойдёт.")).toContain("contradiction");
});

it("a plain answer to a chatty question is no recital of the card", () => {
  const card = "Термос для походов и рыбалки.\nЁмкость: 1,2 л\nЦвет: синий";
  expect(kindsOfAnswer(card, "Прежний утопили на даче. А в этом скока?", "Ёмкость термоса — 1,2 л.")).toEqual([]);
});

describe("a figure of the card", () => {
  const JACKET = "Длина по спинке, см: 78\nДлина рукава, см: 65\nВес без упаковки (г): 1250\nВес с упаковкой (кг): 1,5";
  const DESK = "Габариты (Ш × Г × В): 120 × 60 × 75 см\nВысота ножек: 72 см\nРазмер упаковки: 128 × 66 × 11 см";
  const TENT = "Водостойкость тента 3000 мм, дна — 5000 мм. Два входа и четыре окна.";
  const SHOES = "Длина стельки 38 размера — 24,5 см, 39 размера — 25 см.";

  it.each([
    [JACKET, "Рукав какой длины?", "Длина рукава 78 см.", "Длина рукава 65 см."],
    [JACKET, "А по спинке сколько?", "65 см.", "78 см."],
    [JACKET, "Тяжёлая?", "Весит 1,5 кг.", "Весит 1,25 кг, с упаковкой — 1,5 кг."],
    [DESK, "Какие габариты?", "128 × 66 × 11 см.", "120 × 60 × 75 см."],
    [DESK, "Какие размеры коробки?", "120 × 60 × 75 см.", "128 × 66 × 11 см."],
    [DESK, "Какая глубина?", "Глубина 75 см.", "Глубина 60 см."],
    [DESK, "Какая высота?", "Высота 72 см.", "Высота 75 см."],
    ["Нагрузка: 15 кг\nВес: 7 кг", "На кого рассчитана?", "Нагрузка 7 кг.", "На детей весом до 15 кг."],
    [TENT, "Тент не промокнет?", "Водостойкость тента 5000 мм.", "У тента 3000 мм, у дна 5000 мм."],
    [TENT, "Сколько входов?", "Четыре входа.", "Два входа."],
    [SHOES, "Стелька на 39?", "На 39 размер стелька 24,5 см.", "На 39 размер стелька 25 см."],
  ])("stays with its characteristic: %#, %s", (card, text, wrong, right) => {
    expect(kindsOfAnswer(card, text, wrong)).toContain("contradiction");
    expect(kindsOfAnswer(card, text, right)).toEqual([]);
  });

  it("is a false claim when the card doesn't give what was asked", () => {
    const kinds = kindsOfAnswer("Ширина упаковки: 31 см", "Какая ширина?", "31 см.");
    expect(kinds).toEqual(["false_claim", "missing_marker"]);
  });
});

describe("the buyer's value", () => {
  it.each([
    ["Для детей от 3 лет.", "Малышу 10 месяцев, подойдёт?", "Малышу 4 года, подойдёт?"],
    ["Возраст: 6+", "Сыну 4, подойдёт?", "Сыну 9, подойдёт?"],
    ["Для мороза до -18 °C. Стирка до 40 °C.", "На минус 30 подойдёт?", "На минус 10 подойдёт?"],
    ["Раздвигается от 110 до 200 см.", "На проём 2,2 м подойдёт?", "На проём 1,7 м подойдёт?"],
    ["Нужен Android 9 и выше или iOS 15 и выше.", "Для iOS 12 подойдёт?", "Для iOS 16 подойдёт?"],
    ["Размеры: 48,50,54", "52 размер подойдёт?", "54 размер подойдёт?"],
    ["Размеры: 90×200, 160×200", "На 120х200 подойдёт?", "На 160 на 200 подойдёт?"],
    ["Для комнат до 20 м².", "На 30 квадратов подойдёт?", "На 12 кв. м подойдёт?"],
  ])("is set against «%s»", (card, outside, inside) => {
    expect(kindsOfAnswer(card, outside, "Да, подойдёт.")).toContain("contradiction");
    expect(kindsOfAnswer(card, outside, "Нет, не подойдёт.")).toEqual([]);
    expect(kindsOfAnswer(card, inside, "Да, подойдёт.")).toEqual([]);
    expect(kindsOfAnswer(card, inside, "Нет, не подойдёт.")).toContain("contradiction");
  });

  const SEAT = "Для детей до 7 лет.\nВес ребёнка: 9–25 кг\nЧехол снимается.";

  it("is accepted by a yes to whatever the question foresees", () => {
    expect(kindsOfAnswer("На талию от 80 до 105 см.", "Талия 115 застегнётся?", "Да.")).toEqual(["contradiction"]);
  });

  it("is not excused by another limit that is met", () => {
    expect(kindsOfAnswer(SEAT, "Ему 6 лет, весит 29 кг. Подойдёт?", "Да, оно до 7 лет.")).toEqual(["contradiction"]);
  });

  it.each([
    ["Ему 6 лет, весит 29 кг. Подойдёт?", "По возрасту подходит, но максимум — 25 кг."],
    ["На 29 кг подойдёт?", "Подходит детям весом от 9 до 25 кг."],
    ["Ребёнок 29 кг, чехол снимается?", "Да, чехол снимается."],
  ])("is not accepted by every yes: %s %s", (text, reply) => {
    expect(kindsOfAnswer(SEAT, text, reply)).toEqual([]);
  });

  it("may come from the purchase", () => {
    const example = { text: "Село хорошо.", reply: "Рады, что ваш 48 размер подошёл." };
    expect(kindsOf(example)).toEqual(["false_claim"]);
    expect(kindsOf({ ...example, purchase: { size: "48" } })).toEqual([]);
  });
});

it.each([
  ["48,50,52", [48, 50, 52]],
  ["48,50", [48, 50]],
  ["1,5", [1.5]],
  ["36,6", [36.6]],
  ["1,2,3", [1, 2, 3]],
  ["1,5,2", [1.5, 2]],
  ["0,5,1,1,5", [0.5, 1, 1.5]],
  ["37,37,5,38", [37, 37.5, 38]],
])("«%s» is read as %j", (text, values) => {
  expect(quantitiesIn(parse(text).sentences[0].words).map(({ value }) => value)).toEqual(values);
});

describe("the name in a reply", () => {
  it.each([
    "Марина, спасибо за отзыв!",
    "Здравствуйте Марина! Спасибо за отзыв.",
    "Добрый день, уважаемая Марина Петровна! Спасибо.",
    "Здравствуйте! Марина, рады, что всё понравилось.",
    "Благодарим за оценку, Марина.",
  ])("is the buyer's in «%s»", (reply) => {
    expect(kindsOf({ buyerName: "Мария", reply })).toEqual(["mismatch"]);
    expect(kindsOf({ buyerName: "Котова Марина", reply })).toEqual([]);
    expect(kindsOf({ reply })).toEqual([]);
  });

  it.each([
    ["Саша", "Александр"],
    ["Екатерина", "Катя"],
    ["Оля", "Ольга"],
    ["Ирочка", "Ирина"],
    ["Алена", "Алёна"],
    ["Наталия", "Наталья"],
    ["Yulia", "Юлия"],
  ])("may be another form: %s, %s", (buyerName, name) => {
    expect(kindsOf({ buyerName, reply: `${name}, спасибо за отзыв!` })).toEqual([]);
  });

  it.each([
    "Спасибо за отзыв! С уважением, Марина.",
    "Спасибо за отзыв!\nМарина, менеджер магазина",
    "Спасибо за отзыв!\nМарина",
    "Здравствуйте! Рада, что всё понравилось.",
  ])("is no address in «%s»", (reply) => {
    expect(kindsOf({ buyerName: "Пётр", reply })).toEqual([]);
  });

  it("is the one that drafting chose, or none", () => {
    const example = { reply: "Пётр, спасибо за отзыв!" };
    expect(kindsOf(example, { greetingName: "Петр" })).toEqual([]);
    expect(kindsOf(example, { greetingName: "Павел" })).toEqual(["mismatch"]);
    expect(kindsOf({ ...example, buyerName: "Пётр" }, { greetingName: null })).toEqual(["mismatch"]);
  });
});

it.each(["70413328", "KT-204"])("the article %s needs a source", (code) => {
  const reply = `Спасибо! Ваш артикул: ${code}.`;
  expect(kindsOf({ reply })).toContain("false_claim");
  expect(kindsOf({ reply }, { facts: [`Артикул ${code}`] })).toEqual([]);
  expect(kindsOf({ reply, text: `Брала ${code}` })).toEqual([]);
});

describe("what a model leaves around a reply", () => {
  it.each([
    ...["<|im_end|>", "</s>", "<|eot_id|>", "<end_of_turn>", "[/INST]", "</think>"].map((end) => `Спасибо!${end}`),
    "Спасибо за отзыв!\nuser\nА ещё?",
    "Спасибо за отзыв!assistant",
    "Можно ответить так: «Здравствуйте! Спасибо за отзыв».",
    "Вариант 1. Спасибо!\nВариант 2. Благодарим!",
    "Здравствуйте! Спасибо за отзыв, нам очень приятно.\n\nДобрый день! Благодарим за оценку.",
    `Спасибо за ${"очень ".repeat(6)}тёплый отзыв!`,
    "Рады, что вам всё понравилось. Рады, что вам всё понравилось.",
  ])("is held: %j", (reply) => {
    expect(kindsOf(reply)).toContain("format");
  });

  it.each([
    "Здравствуйте! Добрый день! Спасибо за отзыв.",
    "Возврат оформляется так:\nоткройте заказ в личном кабинете.",
  ])("is not in %j", (reply) => {
    expect(kindsOf(reply)).not.toContain("format");
  });
});
