import { describe, expect, it } from "vitest";
import { checkReply } from "../../../src/domain/gates/check-reply.ts";
import { underCheck } from "./under-check.ts";

const kindsOf = (example) => checkReply(underCheck(example)).map(({ kind }) => kind);
const kindsOfAnswer = (card, text, reply) => kindsOf({ kind: "question", card, text, reply });

describe("an answer in other words than the card's", () => {
  it.each([
    ["Две щётки: 600 и 400 мм.", "Какая длина?", "Одна 60 см, вторая 40 см."],
    ["Гарантия 12 месяцев.", "Гарантия какая-нибудь есть?", "Да, гарантия действует ровно год."],
    ["Годен до 12.2027.", "До какого года годен?", "До конца 2027 года."],
    ["Состав: хлопок 100%.", "Синтетика есть?", "Никакой синтетики, только хлопок."],
    ["Две батарейки, в комплект не входят.", "Батарейки кладёте?", "Нет, батареек в комплекте нет."],
    ["Ход бесшумный.", "Тикают?", "Нет, идут беззвучно."],
    ["В коробке 50 пар.", "Сколько штук?", "В коробке 100 перчаток."],
    ["Время работы до 24 часов.", "Надолго хватает?", "Она играет до суток."],
    ["Маломерят на размер.", "Ношу 38, какой брать?", "Берите 39-й, модель маломерит."],
  ])("passes for «%s»", (card, text, reply) => {
    expect(kindsOfAnswer(card, text, reply)).toEqual([]);
  });

  it.each([
    ["Две щётки: 600 и 400 мм.", "Какая длина?", "Одна 65 см, вторая 40 см."],
    ["Диаметр 30 см.", "Тикают?", "Нет, идут беззвучно."],
    ["Упаковка 350 г.", "Орехи есть?", "Ответ даст этикетка, когда пачка окажется у вас в руках."],
  ])("is held where «%s» doesn't bear it out", (card, text, reply) => {
    expect(kindsOfAnswer(card, text, reply)).toContain("missing_marker");
  });
});

describe("a reply to a review", () => {
  it("asserts nothing by a wish or a saying", () => {
    const reply = "Из таких мелочей и складывается уют. Чистого стекла и спокойной дороги!";
    expect(kindsOf({ rating: 5, text: "Отлично.", reply })).toEqual([]);
  });

  it.each([
    ["Ручка снимается, без неё сковороду можно ставить в духовку.", "Ручку сняли — и в духовку, там ей можно."],
    ["Имеет восемь режимов.\nБатарейка пульта: CR2025", "Восемь режимов и пульт в руке — вы теперь главный по свету."],
    ["Поводок.", "Личное пространство — вот и весь секрет гармонии."],
    ["Чайник.", "Чай на коробках — из тех вечеров, которые вспоминают всей семьёй."],
    ["Наушники.", "Так недалеко и до ещё одной главы."],
  ])("under «%s» may say «%s»", (card, reply) => {
    expect(kindsOf({ rating: 5, text: "Отлично.", card, reply })).toEqual([]);
  });

  it("may not take imitation leather for leather", () => {
    expect(kindsOf({ card: "Экокожа.", reply: "Это натуральная кожа." })).toEqual(["false_claim"]);
  });

  it("may send a stuck order to support", () => {
    const example = { rating: 2, text: "Заказ висит на сортировке.", reply: "Напишите в поддержку Ozon." };
    expect(kindsOf(example)).toEqual([]);
  });
});
