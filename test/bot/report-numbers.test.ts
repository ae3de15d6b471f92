import { expect, it } from "vitest";
import { parseRoubles } from "../../src/domain/models/budget.ts";
import { MESSAGES } from "../../src/wording/messages.ts";
import { duration, roubles, share } from "../../src/wording/numbers.ts";

const { ru, en } = MESSAGES;
const plain = (text) => text.replaceAll("\u00a0", " ");

it("rounds no share to none or to all, and has no share of nothing", () => {
  expect([0, 1, 500, 999, 1000].map((part) => share(en, part, 1000).split(" ")[0])).toEqual([
    "0%",
    "<1%",
    "50%",
    ">99%",
    "100%",
  ]);
  expect(share(en, 0, 0)).toBeUndefined();
});

it("writes roubles and durations", () => {
  expect([0, 1e6, 1234.5e9, 5000e9].map((cost) => plain(roubles(ru, cost)))).toEqual([
    "0 ₽",
    "<0,01 ₽",
    "1 234,50 ₽",
    "5 000 ₽",
  ]);
  expect([4.2, 60, 3590, 7500, 30 * 3600, 50 * 3600].map((seconds) => plain(duration(en, seconds)))).toEqual([
    "5 s",
    "1 min",
    "1 h",
    "2 h 5 min",
    "30 h",
    "2 d 2 h",
  ]);
});

it("reads an amount as people type it, and guesses at none", () => {
  const typed = ["3000", "3 000 ₽", "3\u00a0000р.", "99,5 руб.", "0.25", "0", "100 рублей"];
  expect(typed.map(parseRoubles)).toEqual([3000, 3000, 3000, 99.5, 0.25, 0, 100]);
  for (const text of ["", "3,000", "3.000", "-5", "1e9", "5к", "30 00", "много", "5 $", "9".repeat(20)]) {
    expect(parseRoubles(text), text).toBeUndefined();
  }
});
