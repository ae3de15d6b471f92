import { describe, expect, it } from "vitest";
import { fold } from "../../../src/domain/text/fold.ts";
import { denies } from "../../../src/domain/text/negation.ts";
import { phrases } from "../../../src/domain/text/phrases.ts";
import { quantitiesIn, sameQuantity } from "../../../src/domain/text/quantities.ts";
import { parse } from "../../../src/domain/text/sentences.ts";

const sentenceOf = (text) => parse(text).sentences[0];

describe("fold", () => {
  it("gives one spelling, and the way back to the original", () => {
    const folded = fold("Всё ПPO\u200bверим в Telegram");
    expect(folded.text).toBe("все проверим в telegram");
    expect(folded.quote(4, 12)).toBe("ПPO\u200bверим");
  });
});

describe("clauses", () => {
  it.each([
    ["Учтём замечание и проверим партию", ["учтем замечание", "и проверим партию"]],
    ["Учтём цвет и размер", ["учтем цвет и размер"]],
    ["Пришлите, пожалуйста, фото", ["пришлите фото"]],
    ["Объём — 1,5 л", ["объем", "1,5 л"]],
  ])("of «%s»", (text, clauses) => {
    expect(sentenceOf(text).clauses.map((words) => words.map((word) => word.text).join(" "))).toEqual(clauses);
  });
});

describe("quantities", () => {
  it.each([
    ["600 г", "0,6 кг", true],
    ["два года", "24 месяца", true],
    ["пол-литра", "500 мл", true],
    ["10 000 мАч", "10000", true],
    ["2 года", "2 литра", false],
    ["высота 40 см", "диаметр 40 см", false],
  ])("%s and %s: %s", (a, b, same) => {
    const [first, second] = [a, b].map((text) => quantitiesIn(sentenceOf(text).words)[0]);
    expect(sameQuantity(first, second)).toBe(same);
  });
});

describe("denial", () => {
  it.each([
    ["Без отдушек, силикона", true],
    ["Силикона нет", true],
    ["Силикон: нет", true],
    ["Силикон не пахнет", false],
    ["Силикон без запаха", false],
  ])("in «%s»: %s", (text, denied) => {
    const sentence = sentenceOf(text);
    expect(denies(sentence, phrases("силикон").find(sentence.words)[0])).toBe(denied);
  });
});
