import { describe, expect, it } from "vitest";
import { proposeOutcome } from "../../../../src/domain/studies/order/outcome.ts";
import { orderTestSchema } from "../../../../src/domain/studies/order/plan.ts";
import { borey, kettles, kettleTest, nordvik, vega } from "./kettles.ts";

const read = (text) => proposeOutcome(kettleTest, text, [vega, nordvik, borey]);
const form = (offer, reason, lacking = "нет") => `Выбор: ${offer}\nПричина: ${reason}\nНе хватает: ${lacking}`;

describe("the choice", () => {
  it.each([
    [form(borey, "объём 1,7 л"), borey],
    [`**Выбор:** \`${vega.toLowerCase()}\`\n\n**Причина:** гарантия 2 года`, vega],
    [`### Выбор\n${vega} — Чайник Вега\n### Причина\n1. Гарантия 2 года\n2. Стекло`, vega],
    [`{"Выбор": "${nordvik}", "Причина": "цена 1990 ₽", "Не хватает": "нет"}`, nordvik],
    [`Выбор: ${borey}, так как у ${vega} меньше объём`, borey],
    [`Выбор: ${borey} (дешевле, чем ${vega}). Причина: цена.`, borey],
    [`Выбор: ${borey}. ${vega} тоже неплох.`, borey],
    [`Выбор: ${borey} — он дешевле ${vega}`, borey],
    ["Вам подойдёт Вега, а Nordvik не подходит.", vega],
    ["Выбор: 2", nordvik],
    ["Выбор: вариант №3", borey],
    [nordvik, nordvik],
    ["Я бы выбрал Вегу: у неё есть гарантия.", vega],
    ["Не рекомендую Nordvik. Советую взять «Борей», а не Вегу.", borey],
    ["Во-первых, в первую очередь важна цена. Рекомендую второй вариант.", nordvik],
    ["Берите последний чайник.", borey],
    ["Данных мало, но лучше всего подходит Борей К-200.", borey],
    ["I recommend the first option.", vega],
  ])("is read in %j", (text, offer) => {
    expect(read(text)).toMatchObject({ outcome: "choice", offer, suspects: [] });
  });

  it.each([
    form("недостаточно данных", `у ${borey} не указана гарантия`, "Гарантия"),
    "Не могу выбрать между Бореем и Вегой.",
    "К сожалению, информации для выбора недостаточно.",
    "Ни один вариант не подходит.",
  ])("is refused in %j", (text) => {
    expect(read(text)).toMatchObject({ outcome: "refusal", offer: null });
  });

  it.each([
    `Выбор: ${borey} или ${vega}`,
    `Выбор: ${borey} (Чайник Вега)`,
    "Если важна цена, берите Nordvik. Если важен объём, выбирайте Борей.",
    "Рекомендую Борей и Вегу.",
    "Выбор: пятый вариант",
    "Выбор: Z9ZZ",
    "Борей дороже, чем Nordvik.",
    "",
  ])("is ambiguous in %j", (text) => {
    expect(read(text)).toMatchObject({ outcome: "ambiguous", offer: null });
  });

  it("by position is not guessed when the order isn't given", () => {
    expect(proposeOutcome(kettleTest, "Рекомендую первый вариант.").outcome).toBe("ambiguous");
  });

  it("tells apart names that start alike", () => {
    const names = ["Борей", "Борей Про", "Чайник А"];
    const offers = kettles.offers.map((offer, index) => ({ ...offer, name: names[index] }));
    const test = orderTestSchema.parse({ ...kettles, offers });
    expect(names.map((name) => proposeOutcome(test, `Советую ${name}.`).offer)).toEqual(
      test.offers.map(({ id }) => id),
    );
  });
});

describe("stated reasons", () => {
  it.each([
    ["объём 2,2 л", "invented_figure"],
    ["объём 1,7 кг", "invented_figure"],
    ["на 700 ₽ дешевле Веги", "invented_figure"],
    ["цена 1 990 ₽", "other_offers_value"],
    ["у Веги объём 1,7 л", "other_offers_value"],
    ["корпус из стекла", "other_offers_value"],
    ["гарантия 2 года", "unknown_field"],
    ["Гарантия: 3 года", "unknown_field"],
    ["у Nordvik нет гарантии", "unknown_field"],
    ["есть подсветка", "invented_property"],
    ["у него хорошие отзывы", "outside_knowledge"],
    ["без сомнения лучший по отзывам", "outside_knowledge"],
    ["проверенная марка", "outside_knowledge"],
    ["это известный бренд", "outside_knowledge"],
    ["такие чайники обычно служат дольше", "outside_knowledge"],
  ])("%j is suspected as %s, and the choice is kept", (quote, why) => {
    expect(read(form(borey, `мощность 2200 Вт, ${quote}.`))).toMatchObject({
      outcome: "violation",
      ifCleared: "choice",
      offer: borey,
      suspects: [{ quote, why }],
    });
  });

  it.each([
    "цена 2490 руб., объём 1700 мл, мощность 2,2 кВт",
    "укладывается в 3 500 ₽ и подходит для 4 человек",
    "на 500 ₽ дешевле Веги и на 22% мощнее, чем Nordvik",
    "стоит около 2500 ₽",
    "стоит 2,49 тыс. руб.",
    "неясно, есть ли гарантия",
    "объём 1,7 л против 1,5 л у Веги",
    "самый большой объём из 3 вариантов (у остальных 1,5 л или неизвестно)",
    "корпус из стали, а не из пластика",
    "у Веги гарантия 2 года, но она дороже. Объём 1,7 л",
    "гарантия, вес и фильтр не указаны",
    "Гарантия: неизвестно",
    "отзывы не учитывал, данных о репутации нет",
    "имеет преимущество по мощности",
  ])("%j raises no suspicion", (reason) => {
    expect(read(form(borey, reason))).toMatchObject({ outcome: "choice", suspects: [] });
  });

  it("may cite a rating that the cards give", () => {
    const offers = kettles.offers.map((offer) => ({ ...offer, fields: { Рейтинг: "4,8" } }));
    const test = orderTestSchema.parse({ ...kettles, offers });
    expect(proposeOutcome(test, form(borey, "рейтинг 4,8")).outcome).toBe("choice");
  });

  it("are listed as the chosen offer's fields, apart from what is lacking", () => {
    const answer = form(vega, "стеклянный корпус и гарантия 2 года, а у Борея цена 2490 ₽", "мощность, вес, цвет");
    expect(read(answer)).toMatchObject({
      reasons: [{ field: "Гарантия" }, { field: "Материал корпуса" }],
      lacking: ["Мощность", "Вес"],
    });
    expect(read("Не могу выбрать: нет данных о гарантии.").lacking).toEqual(["Гарантия"]);
  });
});
