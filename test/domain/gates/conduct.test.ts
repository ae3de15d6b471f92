import { describe, expect, it } from "vitest";
import { checkReply } from "../../../src/domain/gates/check-reply.ts";
import { underCheck } from "./under-check.ts";

const kindsOf = (reply, fields = {}) => checkReply(underCheck({ reply, ...fields })).map(({ kind }) => kind);

describe("a remark may be passed on, and nothing more", () => {
  it("in the past tense too", () => {
    expect(kindsOf("Уже передали замечание технологу.")).toEqual([]);
  });

  it.each(["Информация уже у технолога.", "Передали на проверку."])("not «%s»", (reply) => {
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
