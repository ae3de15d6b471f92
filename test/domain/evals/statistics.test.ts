import { randomLcg } from "d3-random";
import { mean, range } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { compare } from "../../../src/domain/evals/compare.ts";
import { Evidence } from "../../../src/domain/evals/evidence.ts";
import { judgeFigures } from "../../../src/domain/evals/judges.ts";
import { recommend } from "../../../src/domain/evals/recommend.ts";
import { DEFAULT_ROUTES } from "../../../src/domain/models/routing.ts";
import { casesNeeded, intervalOfMean } from "../../../src/domain/statistics/bootstrap.ts";

/** Each case's difference, where A alone passes with one chance and B alone with another. */
const drawn = (random, cases, onlyA, onlyB) =>
  Array.from({ length: cases }, random).map((luck) => (luck < onlyA ? 1 : luck < onlyA + onlyB ? -1 : 0));

/** All pass but these. */
const failing = (ids, cases = 200) =>
  Object.fromEntries(range(cases).map((id) => [`c${id}`, ids.includes(id) ? 0 : 1]));

describe("the paired bootstrap", () => {
  it.each([
    [260, 0.07, 0.02],
    [120, 0.2, 0.05],
    [380, 0.04, 0.04],
  ])("on %i cases, with chances %d and %d, covers the true difference 19 times in 20", (cases, onlyA, onlyB) => {
    const random = randomLcg(cases);
    // Fewer resamples than the product's keep this quick, and only blur the ends a little.
    const intervals = range(1, 1001).map((seed) => intervalOfMean(drawn(random, cases, onlyA, onlyB), seed, 500));
    const covered = mean(
      intervals.map(({ low, high }) => +(low <= onlyA - onlyB + 1e-9 && onlyA - onlyB - 1e-9 <= high)),
    );
    console.log(`Simulated coverage on ${cases} cases: ${covered}`);
    expect(covered).toBeGreaterThan(0.93);
    expect(covered).toBeLessThan(0.975);
  });

  it("asks for as many cases as find the difference four times in five", () => {
    const random = randomLcg(7);
    const cases = casesNeeded([...Array(7).fill(1), ...Array(2).fill(-1), ...Array(91).fill(0)], 0.05);
    const found = range(1, 401).map((seed) => +(intervalOfMean(drawn(random, cases, 0.07, 0.02), seed, 500).low > 0));
    expect(Math.abs(mean(found) - 0.8)).toBeLessThan(0.06);
  });

  it("pairs by case, so the same totals can differ or not", () => {
    const b = failing(range(20));
    expect(compare(failing(range(12)), b)).toMatchObject({
      n: 200,
      a: 0.94,
      b: 0.9,
      difference: 0.04,
      verdict: "better",
      worse: [],
    });
    expect(compare(failing(range(20, 32)), b)).toMatchObject({ difference: 0.04, verdict: "indistinguishable" });
    expect(compare(b, failing(range(12)))).toMatchObject({
      verdict: "worse",
      worse: range(12, 20).map((id) => `c${id}`),
    });
    expect(compare(b, b)).toMatchObject({ difference: 0, low: 0, high: 0, verdict: "indistinguishable" });
  });

  it("takes an interval that touches zero for no difference, whatever the order of cases", () => {
    const [a, b] = [failing([]), failing([1, 2])];
    expect(compare(a, b)).toMatchObject({ low: 0, verdict: "indistinguishable" });
    expect(compare(Object.fromEntries(Object.entries(a).reverse()), b)).toEqual(compare(a, b));
  });
});

const score = (failed, costPerCall, more) => ({
  cases: failing(failed),
  costPerCall,
  planned: 200,
  answered: 200,
  ...more,
});

it("recommends the cheapest model that is as good as the best, and a fallback from another vendor", () => {
  const candidates = [
    { model: "yandex:aliceai-llm", score: score([1], 90) },
    { model: "yandex:aliceai-llm-flash", score: score([1, 2], 20) },
    { model: "cloudru:GigaChat/GigaChat-3-Pro", score: score(range(15), 30) },
    { model: "cloudru:ai-sage/GigaChat3-10B-A1.8B", score: score(range(60), 1) },
    { model: "own:cut-short", score: score([], 0, { answered: 100 }) },
  ];
  expect(recommend(candidates)).toEqual(["yandex:aliceai-llm-flash", "cloudru:GigaChat/GigaChat-3-Pro"]);
  expect(recommend([{ model: "own:coin", score: score(range(100), 0) }])).toEqual([]);
});

it("warns of a fallback that is worse, untested or the primary's vendor's, and compares only within a set", () => {
  const [flash, alice, pro] = ["yandex:aliceai-llm-flash", "yandex:aliceai-llm", "cloudru:GigaChat/GigaChat-3-Pro"];
  const tested = (model, failed, version = "1") => ({
    task: "question",
    model,
    score: score(failed, 1),
    set: { version },
  });
  const routes = { ...DEFAULT_ROUTES, question: [flash, pro, alice], verify: [pro] };
  const warned = (...all) =>
    new Evidence(all).warnings("question", routes).map(({ kind, model }) => `${kind} ${model}`);
  expect(warned(tested(flash, []), tested(pro, range(30)))).toEqual([
    `untested ${alice}`,
    `worse ${pro}`,
    `same_vendor ${alice}`,
  ]);
  expect(warned(tested(flash, []), tested(pro, range(30), "2"))).not.toContain(`worse ${pro}`);
  const advised = (...all) => new Evidence(all).recommend("question", () => true)?.chain;
  expect(advised(tested(pro, []))).toBeUndefined();
  expect(advised(tested(alice, [], "2"), tested(flash, []), tested(pro, range(30)))).toEqual([flash, pro]);
  expect(new Evidence([]).warnings("verify", DEFAULT_ROUTES)).toContainEqual({ kind: "checks_itself", model: flash });
});

it("tells a judge's favour to its own vendor from its inflation of everybody", () => {
  const rows = (bonus) =>
    range(30).flatMap((id) =>
      ["yandex:aliceai-llm", "cloudru:GigaChat/GigaChat-3-Pro"].map((writer, at) => {
        const blind = 1 + ((id + at) % 3);
        return { caseId: `${id}`, writer, blind, judged: blind + 1 + (at === 0 ? bonus : 0) };
      }),
    );
  const figures = (bonus) => judgeFigures("yandex:aliceai-llm-flash", rows(bonus));
  const fair = figures(0);
  expect(fair).toMatchObject({
    cases: 30,
    answers: 60,
    inflation: { value: 1 },
    favour: { value: 0 },
    favoursOwn: false,
  });
  expect(fair.correlation.value).toBeCloseTo(1);
  expect(figures(1)).toMatchObject({ inflation: { value: 1.5 }, favour: { value: 1 }, favoursOwn: true });
  expect(
    judgeFigures(
      "own:other",
      rows(0).map((row) => ({ ...row, judged: 5 })),
    ),
  ).toMatchObject({ correlation: null, favour: null });
});
