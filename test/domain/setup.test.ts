import { expect, it } from "vitest";
import { costOfBacklog } from "../../src/domain/setup/backlog.ts";
import { defaultName } from "../../src/domain/setup/default-name.ts";
import { SamplePicker } from "../../src/domain/setup/samples.ts";
import { clientIdIn, tokenIn } from "../../src/domain/tokens.ts";

const JWT = "eyJhbGciOiJFUzI1NiJ9.eyJzIjoxMzAsImFjYyI6M30.c2lnbmF0dXJl-_c2lnbmF0dXJl";
const KEY = "0f8fad5b-d9cb-469f-a165-70867728950e";
const ACMA = "ACMA:4Xq_T0oWm3-Zr8bLk2VnP7sYd1HgJ6uE:9fa31c07";
const review = (rating, text = "") => ({ kind: "review", rating, text, pros: "", cons: "", tags: [] });

it.each([
  [`Bearer ${JWT}`, { marketplace: "wildberries", token: JWT }],
  [`вот токен:«${JWT}», проверь`, { marketplace: "wildberries", token: JWT }],
  [`${ACMA}\n`, { marketplace: "yandex_market", token: ACMA }],
  [KEY, { marketplace: "ozon", token: KEY }],
  [`730001 ${KEY}`, { marketplace: "ozon", token: KEY, clientId: "730001" }],
  [`Api-Key: ${KEY}\nClient-Id: 730001`, { marketplace: "ozon", token: KEY, clientId: "730001" }],
  [`Посмотри отзыв ${KEY}`, undefined],
  [`https://example.test/reviews/${KEY}`, undefined],
  ["Ключ в комплекте, спасибо за отзыв!", undefined],
])("finds the token in %j", (text, found) => {
  expect(tokenIn(text)).toEqual(found);
});

it("reads a Client-Id with or without its label", () => {
  const typed = ["730001", "Client-Id: 730001", "0730001", "730 001 руб"];
  expect(typed.map(clientIdIn)).toEqual(["730001", "730001", undefined, undefined]);
});

it("picks every rating before a second of any, and answered reviews and bare ratings only to fill up", () => {
  const picker = new SamplePicker();
  for (let n = 0; n < 50; n++) picker.offer(review(5), false);
  picker.offer(review(3, "отвечен"), true);
  for (const text of ["а", "б", "б", "в"]) picker.offer(review(5, text), false);
  picker.offer(review(1, "г"), false);
  expect(picker.picked().map(({ text }) => text)).toEqual(["а", "г", "б", "в", "отвечен", ""]);

  for (let n = 0; n < 500; n++) picker.offer(review(5, `похвала ${n}`), false);
  expect(picker.picked().map(({ rating }) => rating)).toEqual([5, 1, 5, 5, 5, 5, 5, 5, 5, 5]);
});

it("prices praise and complaints apart, and bare ratings at nothing", () => {
  const counts = { bare: 1000, praise: 100, complaint: 10, question: 1 };
  const praise = { message: review(5, "да"), cost: 2 };
  const complaints = [6, 8].map((cost) => ({ message: review(1, "нет"), cost }));
  expect(costOfBacklog(counts, [praise, ...complaints], 5)).toBe(200 + 70 + 14);
  expect(costOfBacklog(counts, [praise], 5)).toBe(200 + 50 + 10);
  expect(costOfBacklog(counts, [], 5)).toBe(560);
});

it.each([
  ["Дом", [], "Дом"],
  [" Дом\nи сад ", [], "Дом и сад"],
  ["Дом", ["дом"], "Дом Ozon"],
  ["Дом", ["Дом", "Дом Ozon"], "Дом Ozon 2"],
  ["", ["Ozon"], "Ozon 2"],
])("names the shop of %j beside %j", (seller, taken, name) => {
  expect(defaultName("ozon", seller, taken)).toBe(name);
});
