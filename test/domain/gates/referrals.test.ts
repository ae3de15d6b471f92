import { describe, expect, it } from "vitest";
import { checkReply } from "../../../src/domain/gates/check-reply.ts";
import { underCheck } from "./under-check.ts";

const SORRY = "Нам жаль, что так вышло.";
const TO_SUPPORT = "Нам жаль. Напишите в поддержку маркетплейса.";

function kindsOf(example, owner, topics, settled = false) {
  const classification = { sentiment: "negative", owner, topics, settled, alerts: [] };
  return checkReply({ ...underCheck({ rating: 1, ...example }), classification }).map(({ kind }) => kind);
}

describe("a pointer to a return", () => {
  it.each(["defect", "damaged", "wrong_item", "missing_parts"])("is needed for %s, whatever the words", (topic) => {
    expect(kindsOf({ text: "Смотрите фото.", reply: SORRY }, "seller", [topic])).toEqual(["missing_referral"]);
  });

  it("is not demanded by words of the buyer or the reply that the classifier read otherwise", () => {
    const example = { text: "Цена кусается, копилка разбита.", reply: "Простите, если это похоже на брак." };
    expect(kindsOf(example, "marketplace", ["price"])).toEqual([]);
  });

  it("is not needed once the trouble is over", () => {
    expect(kindsOf({ text: "Ваза разбита.", reply: SORRY }, "seller", ["damaged"], true)).toEqual([]);
  });

  it.each(["refused", "returned"])("is not needed for an order that was %s", (outcome) => {
    const example = { text: "Ваза разбита.", reply: SORRY, purchase: { outcome } };
    expect(kindsOf(example, "seller", ["damaged"])).toEqual([]);
    expect(checkReply(underCheck(example))).toEqual([]);
  });
});

describe("a referral to support", () => {
  it.each([
    ["marketplace", false, ["missing_referral"]],
    ["both", false, ["missing_referral"]],
    ["marketplace", true, []],
    ["seller", false, []],
  ])("for a late delivery owned by %s, settled: %s", (owner, settled, kinds) => {
    expect(kindsOf({ text: "Курьер опоздал.", reply: SORRY }, owner, ["delivery"], settled)).toEqual(kinds);
  });

  it.each([
    ["marketplace", ["payment"]],
    ["seller", ["price"]],
    ["both", ["quality"]],
    ["none", []],
  ])("is allowed, and not demanded, with owner %s and topics %j", (owner, topics) => {
    for (const reply of [TO_SUPPORT, SORRY]) {
      expect(kindsOf({ text: "Сломали мне все планы.", reply }, owner, topics)).toEqual([]);
    }
  });

  it("is refused when the complaint is about the item alone", () => {
    const example = { text: "Заказ ждала, а ткань тонкая.", reply: TO_SUPPORT };
    expect(kindsOf(example, "seller", ["quality"])).toEqual(["defect_to_marketplace"]);
  });

  it("is refused when its own sentence sends a defect there", () => {
    const example = { text: "Списали лишнее.", reply: "По поводу брака напишите в поддержку маркетплейса." };
    expect(kindsOf(example, "marketplace", ["payment"])).toEqual(["defect_to_marketplace"]);
  });

  it.each([
    "Жаль, что пришёл с браком: оформите возврат, а с остальным поможет поддержка маркетплейса.",
    "Возврат можно оформить в личном кабинете. Жаль, что за бракованный товар списали дважды, напишите в поддержку.",
  ])("may stand beside a defect that gets its return: %s", (reply) => {
    expect(kindsOf({ text: "Брак, и списали дважды.", reply }, "both", ["defect", "payment"])).toEqual([]);
  });
});
