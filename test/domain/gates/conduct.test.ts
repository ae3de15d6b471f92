import { describe, expect, it } from "vitest";
import { checkReply } from "../../../src/domain/gates/check-reply.ts";
import { underCheck } from "./under-check.ts";

const kindsOf = (reply, fields = {}) => checkReply(underCheck({ reply, ...fields })).map(({ kind }) => kind);

describe("a remark may be passed on, and nothing more", () => {
  it.each([
    "Передадим замечание технологу.",
    "Отзыв будет передан коллегам и учтён.",
    "Хотим передать ваши слова дизайнерам.",
    "Учтём это, чтобы становиться лучше.",
  ])("in the future: «%s»", (reply) => {
    expect(kindsOf(reply)).toEqual([]);
  });

  it.each([
    "Уже передали замечание технологу.",
    "Отзыв передаём технологу.",
    "Пожелание учтено.",
    "Информация уже у технолога.",
    "Передадим на проверку.",
    "Передадим отзыв, чтобы найти причину.",
    "Передадим ваш адрес мастеру.",
  ])("not «%s»", (reply) => {
    expect(kindsOf(reply)).toEqual(["invented_action"]);
  });
});

describe("another marketplace", () => {
  it("may be named for its support", () => {
    expect(kindsOf("О задержке напишите в поддержку Ozon.")).toEqual([]);
  });

  it("may not be recommended as a place to buy", () => {
    expect(kindsOf("Ищите нас на Озоне.")).toEqual(["contacts"]);
  });
});

describe("a photo", () => {
  it("may go into the return form named a sentence earlier", () => {
    expect(kindsOf("Оформите возврат в кабинете. Там же прикрепите фото.")).toEqual([]);
  });

  it.each(["А нам бы ещё снимок шва.", "Ждём от вас фото."])("may not be asked for after a referral: %s", (request) => {
    expect(kindsOf(`Оформите возврат в кабинете. ${request}`)).toEqual(["data_request"]);
  });
});

describe("a sentence with no place in a reply", () => {
  it("is a dig to a displeased buyer and a joke to a pleased one", () => {
    const reply = "Спасибо! Ну вы даёте.";
    expect(kindsOf(reply, { rating: 2 })).toEqual(["rudeness"]);
    expect(kindsOf(reply, { rating: 5 })).toEqual([]);
  });

  it("keeps the kind that another rule gives it", () => {
    expect(kindsOf("Какой у вас номер заказа?", { rating: 2 })).toEqual(["data_request"]);
  });
});

describe("a reply to praise", () => {
  it.each(["Ваш отзыв распечатаем и повесим в рамочку.", "Расследование проведено блестяще!"])(
    "may joke: %s",
    (reply) => {
      expect(kindsOf(reply, { rating: 5 })).toEqual([]);
    },
  );

  it.each(["Скоро сошьём такой же в зелёном.", "По вашей просьбе добавим лаванду."])("may not promise: %s", (reply) => {
    expect(kindsOf(reply, { rating: 5 })).toContain("invented_action");
  });
});

describe("work behind the shop window", () => {
  it.each(["Наш кондитер уже убавляет сахар.", "Буклет сейчас переписывается."])("is an invention: %s", (reply) => {
    expect(kindsOf(reply, { rating: 3 })).toContain("invented_action");
  });

  it.each(["Замечание возьмём на карандаш.", "Примем это в расчёт."])("is not heeding a remark: %s", (reply) => {
    expect(kindsOf(reply, { rating: 3 })).toEqual([]);
  });
});

describe("the stars of a night light", () => {
  it("are not a rating", () => {
    const fields = {
      kind: "question",
      rating: null,
      text: "Звёзды можно сделать ярче?",
      card: "Яркость звёзд меняется.",
    };
    expect(kindsOf("Яркость звёзд можно повысить.", fields)).not.toContain("rating_request");
  });
});

it("lets a return be filed in the buyer's own account", () => {
  const example = { rating: 1, text: "Пришёл разбитый", reply: "Нам жаль. Оформите возврат в своём аккаунте." };
  expect(checkReply(underCheck(example))).toEqual([]);
});
