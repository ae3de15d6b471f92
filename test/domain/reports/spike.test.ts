import { range } from "es-toolkit";
import { expect, it } from "vitest";
import { chanceOf, isSpike } from "../../../src/domain/reports/spike.ts";
import { daily, simulateShop, WARM_UP_DAYS } from "./simulated-shop.ts";

const of = (low, all) => ({ low, all });

it("gives Fisher's exact chance", () => {
  // The lady tasting tea: (16 + 1) / 70.
  expect(chanceOf(of(3, 4), of(1, 4))).toBeCloseTo(17 / 70, 12);
  // (C(8,6) * 20 + C(8,7)) / C(28,7).
  expect(chanceOf(of(6, 7), of(2, 21))).toBeCloseTo(568 / 1_184_040, 12);
  expect(chanceOf(of(0, 5000), of(4000, 40_000))).toBeCloseTo(1, 6);
});

it.each([
  ["a jump from 10% to 86%", of(6, 7), of(2, 21), 1, true],
  ["the same jump, as the worst of 300 products", of(6, 7), of(2, 21), 300, false],
  ["ten times the sales at the same share", of(100, 1000), of(93, 930), 1, false],
  ["a sure rise that is less than double", of(1500, 10_000), of(9000, 90_000), 1, false],
  ["four complaints", of(4, 4), of(0, 500), 1, false],
  ["a product that was always bad", of(20, 25), of(150, 200), 1, false],
  ["a product with no past", of(30, 30), of(0, 0), 1, false],
])("%s", (_, recent, before, rivals, spike) => {
  expect(isSpike(recent, before, rivals)).toBe(spike);
});

it("chance alone sounds less than one alarm a month among 2,000 products", () => {
  const years = [1, 2, 3].map((seed) => simulateShop({ seed, days: WARM_UP_DAYS + 365 }).length);
  console.log(`Simulated false alarms in a year: ${years}`);
  expect(Math.max(...years)).toBeLessThan(12);
});

it("a bad batch of a product that sells is caught while it lasts", () => {
  const startOf = (product) => WARM_UP_DAYS + (product % 20);
  const badBatch = (product, day) => day >= startOf(product) && day < startOf(product) + 5;
  const alarms = simulateShop({ seed: 4, days: WARM_UP_DAYS + 25, badBatch });
  const caught = (least, most) => {
    const tier = range(daily.length).filter((product) => daily[product] >= least && daily[product] < most);
    const found = tier.filter((id) => alarms.some(({ product, day }) => product === id && badBatch(id, day)));
    console.log(`Simulated bad batches caught at ${least} to ${most} reviews a day: ${found.length} of ${tier.length}`);
    return found.length / tier.length;
  };
  expect(caught(5, Infinity)).toBeGreaterThan(0.8);
  expect(caught(2, 5)).toBeGreaterThan(0.4);
  expect(caught(0, 2)).toBeLessThan(0.1);
});
