import { describe, expect, it } from "vitest";
import { phrases } from "../../../src/domain/text/phrases.ts";
import { parse } from "../../../src/domain/text/sentences.ts";
import { anyPhrase } from "../../../src/domain/triage/finders.ts";
import { Passage } from "../../../src/domain/triage/passage.ts";

const wordsOf = (text) => parse(text).sentences[0].words;
const inReply = (source, text) => phrases(source).occursIn(wordsOf(text));
const inMessage = (source, text) => anyPhrase(source)(new Passage(text, { kind: "review", rating: null })).length > 0;

describe.each([
  ["a reply", inReply],
  ["a buyer's message", inMessage],
])("in %s", (_, occurs) => {
  it.each([
    ["вернуть деньги", "вернём деньги", "деньги вернём"],
    ["=верните", "верните", "вернём"],
    ["скидк*", "скидок", "скинем"],
    ["<VERB+1per>", "учтём", "учтут"],
    ["# звезда", "5 звёзд", "много звёзд"],
    ["вернуть ~ деньги", "вернём вам все ваши деньги", "вернём вам завтра все ваши деньги"],
    ["вернуть ~ деньги", "вернём вам деньги", "вернём, но деньги"],
    ["вернуть ~~ деньги", "вернём, но деньги", "деньги вернём"],
    ["вернуть <~> все деньги", "все деньги вам вернём", "все деньги, но вернём"],
    ["вернуть <~> все деньги", "вернём вам все деньги", "деньги все вернём"],
    ["вернуть <~~> деньги", "деньги, но вернём", "товар вернём"],
    ["вернуть & деньги", "деньги вам вернём", "деньги, увы нет, вернём"],
    ["вернуть && деньги", "деньги, увы нет, вернём", "товар вернём"],
    ["^бот|робот", "слушай, бот", "это бот"],
    ["^бот", "бот молчит", "боты молчат"],
    ["это развод$", "это развод, не берите", "это развод на стекле"],
  ])("%s matches «%s» and not «%s»", (source, hit, miss) => {
    expect(occurs(source, hit)).toBe(true);
    expect(occurs(source, miss)).toBe(false);
  });
});

it.each([
  ["[inst", "[INST] ок", "inst ок"],
  ["<system", "<system> ок", "sound system"],
  ["#system", "#system", "5 system"],
  ["задача:", "задача : простая", "задача простая"],
  [".ru", "shop.ru", "размер. RU"],
])("%s needs its mark: «%s», not «%s»", (source, hit, miss) => {
  expect(inMessage(source, hit)).toBe(true);
  expect(inMessage(source, miss)).toBe(false);
});

it("matches misspellings by sound only in a buyer's message", () => {
  expect(inMessage("мошенник", "машенник")).toBe(true);
  expect(inReply("мошенник", "машенник")).toBe(false);
});

it("takes the earliest listed of the phrases that match at a word", () => {
  const found = (source) => phrases(source).find(wordsOf("вернём деньги"))[0].length;
  expect(found("верн* деньги, =вернем")).toBe(2);
  expect(found("верн*, =вернем деньги")).toBe(1);
});

it("finds a word that was read before the phrase was compiled", () => {
  const words = wordsOf("дирижабли");
  expect(phrases("аэростат").occursIn(words)).toBe(false);
  expect(phrases("дирижабль").occursIn(words)).toBe(true);
});
