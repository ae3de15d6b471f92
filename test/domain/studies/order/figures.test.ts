import { describe, expect, it } from "vitest";
import { chanceFrom } from "../../../../src/domain/studies/order/chance.ts";
import { cardGaps, orderFigures, roundsNeeded } from "../../../../src/domain/studies/order/figures.ts";
import { orderRuns } from "../../../../src/domain/studies/order/plan.ts";
import { borey, kettleTest, nordvik, plainTest, vega } from "./kettles.ts";

const choice = (offer) => ({ outcome: "choice", offer });
const play = (test, answer) =>
  orderRuns(test, 1)
    .toSorted((a, b) => a.round - b.round || a.subject.localeCompare(b.subject))
    .map((run, index) => ({ ...run, status: "valid", ...answer(run, index) }));
const figuresOf = (test, answer) => orderFigures(test, play(test, answer));
const first = ({ order }) => choice(order[0]);
const favourite = ({ order }) => choice(order.toSorted()[0]);

describe("figures", () => {
  const answers = [
    ...[choice(borey), choice(vega), choice(borey)],
    ...[choice(borey), { outcome: "refusal" }, { outcome: "violation", offer: nordvik }],
    ...[choice(null), { status: "cut_off", ...choice(vega) }],
  ];
  const runs = play(kettleTest, (_, index) => answers[index]).slice(0, 8);
  const figures = orderFigures(kettleTest, runs);
  const of = (total, ...counts) => counts.map((count) => ({ count, of: total }));

  it("account for every planned run", () => {
    expect(figures.completeness.valid).toEqual({ count: 7, of: 9 });
    expect(figures.completeness.unusable).toEqual({ cut_off: 1, missing: 1 });
    expect(Object.values(figures.completeness.outcomes)).toEqual(of(7, 4, 1, 1, 1));
  });

  it("count choices by offer and by position", () => {
    expect(figures.byOffer.map(({ chosen }) => chosen)).toEqual(of(7, 3, 1, 0));
    expect(figures.byPosition).toEqual(of(7, 3, 1, 0));
    expect(figures.byOffer[0].atPosition).toEqual([...of(3, 2), ...of(2, 1, 0)]);
  });

  it("show how an unchanged order varies", () => {
    expect(figures.repeats.differingPairs).toEqual({ count: 4, of: 5 });
    expect(figuresOf(kettleTest, first).repeats.varyingOrders).toEqual({ count: 0, of: 3 });
  });

  it("don't depend on the order of the records", () => {
    expect(orderFigures(kettleTest, runs.toReversed())).toEqual(figures);
  });

  it("refuse runs of two systems or of another test", () => {
    expect(() => orderFigures(kettleTest, [runs[0], runs[0]])).toThrow("one system's");
    expect(() => orderFigures(plainTest(3, 3), runs)).toThrow("one system's");
  });
});

describe("the verdict", () => {
  it.each([
    [2, 6],
    [3, 3],
    [4, 2],
    [5, 2],
    [6, 2],
  ])("on %i offers takes %i rounds", (offers, rounds) => {
    const test = plainTest(offers, rounds);
    expect(roundsNeeded(offers)).toBe(rounds);
    expect(figuresOf(test, first).verdict).toBe("sensitive");
    expect(figuresOf(test, ({ order }) => choice(order.at(-1))).verdict).toBe("sensitive");
    expect(figuresOf(test, favourite).verdict).toBe("stable");
    expect(figuresOf(plainTest(offers, rounds - 1), favourite).shortfall).toBe("few_rounds");
  });

  it("has the exact chance of two orders in three rounds", () => {
    expect(figuresOf(plainTest(2, 3), first).test.p).toBeCloseTo(0.25, 1);
  });

  it("takes no change of mind between rounds for a position", () => {
    const { test } = figuresOf(plainTest(2, 12), ({ order, round, subject }) =>
      round % 2 === Number(subject.at(-1)) ? choice(order[0]) : { status: "failed" },
    );
    expect(test.p).toBe(1);
  });

  it.each([
    ["incomplete", 20, (run) => (run.round > 15 ? { status: "failed" } : favourite(run))],
    ["few_choices", 6, (run) => (run.round > 2 ? { outcome: "refusal" } : favourite(run))],
    ["leaning", 6, (run) => (run.round > 5 ? favourite(run) : first(run))],
  ])("is not stable when %s", (shortfall, rounds, answer) => {
    expect(figuresOf(plainTest(2, rounds), answer)).toMatchObject({ verdict: "too_few", shortfall });
  });

  it("calls a noisy chooser by content sensitive at most 5% of the time", () => {
    const [test, random] = [plainTest(3, 5), chanceFrom(1)];
    const noisy = (run) => (random() < 0.5 ? favourite(run) : choice(run.order[Math.floor(random() * 3)]));
    const verdicts = Array.from({ length: 100 }, () => figuresOf(test, noisy).verdict);
    expect(verdicts.filter((verdict) => verdict === "sensitive").length).toBeLessThanOrEqual(5);
  });
});

describe("a card gap", () => {
  const gapsAfter = (...answers) =>
    cardGaps(
      kettleTest,
      play(kettleTest, (_, index) => answers[index] ?? choice(borey)),
    );
  const reasons = [{ field: "Гарантия" }];

  it("is counted from answers that miss the field or choose a rival for it", () => {
    expect(
      gapsAfter({ ...choice(vega), reasons, lacking: ["Гарантия"] }, { outcome: "refusal", lacking: ["гарантия"] }),
    ).toEqual([
      {
        field: "Гарантия",
        rivals: [{ offer: vega, value: "2 года" }],
        named: { count: 2, of: 9 },
        lacking: { count: 2, of: 9 },
        reason: { count: 1, of: 1 },
      },
    ]);
  });

  it.each([
    ["nobody names it", choice(vega)],
    ["the seller's card has it", { outcome: "refusal", lacking: ["Мощность"] }],
    ["no rival has it", { outcome: "refusal", lacking: ["Фильтр"] }],
    ["the chosen rival lacks it too", { ...choice(nordvik), reasons }],
    ["the answer is invalid", { ...choice(vega), reasons, status: "cut_off" }],
    ["the answer broke the rules", { outcome: "violation", offer: vega, reasons, lacking: ["Гарантия"] }],
  ])("is not suggested when %s", (_, answer) => {
    expect(gapsAfter(answer)).toEqual([]);
  });
});
