import { describe, expect, it } from "vitest";
import { checkReply } from "../../../src/domain/gates/check-reply.ts";
import { underCheck } from "./under-check.ts";

const kindsOf = (example, extras = {}) => checkReply({ ...underCheck(example), ...extras }).map(({ kind }) => kind);

describe("findings", () => {
  it("quote the offending clause as the reply spells it", () => {
    const reply = "Жаль! Замечание учтём, а ПАРТИЮ пр\u200bоверим. Хорошего дня!";
    expect(checkReply(underCheck(reply))).toEqual([{ kind: "invented_action", quote: "а ПАРТИЮ пр\u200bоверим" }]);
  });

  it("name a repeated phrase once", () => {
    expect(kindsOf("Разберёмся. Разберёмся.")).toEqual(["invented_action"]);
  });

  it("have no quote when something is missing", () => {
    const input = underCheck({ text: "Ваза разбита, курьер нахамил.", reply: "Нам жаль." });
    expect(checkReply(input)).toEqual([{ kind: "missing_referral", quote: "" }]);
  });

  it("include an empty reply", () => {
    expect(kindsOf(" \n")).toEqual(["format"]);
  });
});

describe("who acts", () => {
  it.each([
    "Примем меры.",
    "Я лично прослежу за этим.",
    "Крышку переделают.",
    "Поставщику направлена претензия.",
    "Передадим отзыв технологам — они пересмотрят рецептуру.",
    "О доставке напишите в поддержку, а мы поговорим со складом.",
  ])("the seller in «%s»", (reply) => {
    expect(kindsOf(reply)).toContain("invented_action");
  });

  it.each([
    "Спасибо, что проверили товар при получении.",
    "О задержке напишите в поддержку площадки: там разберутся и примут меры.",
    "Каждое замечание мы воспринимаем всерьёз.",
  ])("someone else, or nobody, in «%s»", (reply) => {
    expect(kindsOf(reply)).toEqual([]);
  });
});

describe("grounding", () => {
  const question = { kind: "question", product: "Лампа", card: "Высота 40 см. Абажур тканевый. Провод 1,5 м." };

  it("takes a confirmed fact as it takes the card", () => {
    const answer = { ...question, text: "Есть гарантия?", reply: "Да, гарантия 1 год." };
    expect(kindsOf(answer)).toEqual(["false_claim", "missing_marker"]);
    expect(kindsOf(answer, { facts: ["Гарантия 12 месяцев."] })).toEqual([]);
  });

  it.each([
    ["Какой длины шнур?", "Шнур — полтора метра."],
    ["Из чего абажур?", "Он сделан из ткани."],
    ["Абажур стеклянный?", "Нет, он тканевый."],
  ])("passes a paraphrase: %s %s", (text, reply) => {
    expect(kindsOf({ ...question, text, reply })).toEqual([]);
  });

  it.each([
    ["Абажур снимается?", "Да, абажур снимается."],
    ["Есть пульт?", "Да, есть."],
    ["Какой диаметр?", "Диаметр 40 см."],
    ["Есть пульт?", "Спасибо за вопрос!"],
  ])("holds what the card doesn't say: %s %s", (text, reply) => {
    expect(kindsOf({ ...question, text, reply })).toContain("missing_marker");
  });
});

describe("answers", () => {
  const kindsOfAnswer = (card, text, reply) => kindsOf({ kind: "question", card, text, reply });

  it.each([
    ["Нагрузка 2 кВт.", "Потянет 1500 Вт?", "Да, 1500 Вт меньше допустимых 2 кВт."],
    ["Норма 50 г в день. Пачка 1 кг.", "На сколько хватит?", "При норме 50 г пачки в 1 кг хватит на 20 дней."],
    ["Длина 150 см.", "Какая длина?", "Полтора метра. Удачного ремонта!"],
    ["Двухместная.", "Вдвоём поместимся?", "Да, она рассчитана на двоих."],
    ["Время работы 48 часов.", "Надолго хватает?", "На двое суток."],
    ["Не подходит для индукции.", "На индукционной плите работает?", "Нет, на индукционной плите не работает."],
  ])("may draw a conclusion from «%s»", (card, text, reply) => {
    expect(kindsOfAnswer(card, text, reply)).toEqual([]);
  });

  it("may not fill in what the card leaves blank", () => {
    expect(kindsOfAnswer("Чехол в комплекте.", "Из чего чехол?", "Чехол из брезента.")).toContain("missing_marker");
  });

  it("in other words than the card's are left to the models that read them, and a made-up figure is not", () => {
    const asked = { kind: "question", card: "Сыворотка с ретинолом.", text: "Летом можно?" };
    const reworded = { ...asked, reply: "Да, но только вечером." };
    expect(kindsOf(reworded)).toEqual(["missing_marker"]);
    expect(kindsOf(reworded, { readByModels: true })).toEqual([]);
    expect(kindsOf({ ...asked, reply: "Да, до 30 °C." }, { readByModels: true })).toContain("missing_marker");
  });
});

describe("referrals", () => {
  it("are needed when the reply itself admits the fault", () => {
    expect(kindsOf({ text: "Вот это да.", reply: "Простите за некомплект." })).toEqual(["missing_referral"]);
  });

  it("may name another marketplace's support", () => {
    expect(kindsOf({ text: "Курьер опоздал.", reply: "Жаль! Напишите в поддержку Ozon." })).toEqual([]);
  });

  it.each([
    "Всё целое, без сколов, трещин и вмятин.",
    "Брака не нашла.",
    "Боялась, что придёт разбитой, но обошлось.",
    "Коробка порвана, а чашка цела.",
    "Не понравился цвет.",
    "Пришла с трещиной, уже оформила возврат.",
  ])("are not needed for «%s»", (text) => {
    expect(kindsOf({ text, reply: "Спасибо за отзыв." })).toEqual([]);
  });

  it("are needed for a complaint among the cons of a five-star review", () => {
    expect(kindsOf({ rating: 5, cons: "Крышка треснула", reply: "Спасибо!" })).toEqual(["missing_referral"]);
  });
});
