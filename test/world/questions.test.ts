import { groupBy, uniqBy } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { CHOICES, DEFAULT_DEFINITIONS } from "../../src/domain/metrics/choices.ts";
import { BREAKDOWNS, METRIC_NAMES } from "../../src/domain/metrics/plan.ts";
import { dayOf } from "../../src/world/calendar.ts";
import { languageOf } from "../../src/world/questions/question.ts";
import { QUESTIONS } from "../../src/world/questions/questions.ts";
import { USUAL } from "../../src/world/questions/usual.ts";
import { earlierSpan, spanOf } from "../../src/world/truth/periods.ts";
import { truthOf } from "../../src/world/truth/truth.ts";
import { makeWorld } from "../../src/world/world.ts";

const world = makeWorld({ seed: 1, lines: 2000 });
const { catalogue, beyond, unanswerable } = groupBy(QUESTIONS, ({ kind }) => kind);

function lackOf({ metric = "", period, against, shops: names }, { customers } = {}) {
  const shops = world.shops.filter(({ name }) => names?.includes(name) ?? true);
  const span = spanOf(period, world);
  for (const { start, end } of against ? [span, earlierSpan(span, against, world)] : [span])
    if (shops.some(({ covers }) => dayOf(start) < covers.from || dayOf(end - 1) > covers.to)) return "not_covered";
  const needsIds = metric.includes("customer") || customers === "known";
  return needsIds && shops.some((shop) => !shop.hasCustomerIds) ? "no_customer_ids" : undefined;
}

describe("the questions", () => {
  it("are at least 70, two thirds in Russian, with each follow-up just after its question", () => {
    expect(QUESTIONS.length).toBeGreaterThanOrEqual(70);
    expect(uniqBy(QUESTIONS, ({ id }) => id)).toHaveLength(QUESTIONS.length);
    expect(QUESTIONS.filter((one) => languageOf(one) === "ru").length / QUESTIONS.length).toBeCloseTo(2 / 3, 1);
    expect(QUESTIONS.filter(({ after }, index) => after && after !== QUESTIONS[index - 1].id)).toEqual([]);
  });

  it("cover every metric, breakdown and option", () => {
    expect(USUAL).toEqual(DEFAULT_DEFINITIONS);
    expect(new Set(catalogue.map(({ plan }) => plan.metric))).toEqual(new Set(METRIC_NAMES));
    expect(new Set(catalogue.flatMap(({ plan }) => plan.by ?? []))).toEqual(new Set(BREAKDOWNS));
    for (const [choice, options] of Object.entries(CHOICES))
      expect(new Set(catalogue.map(({ means }) => means[choice]))).toEqual(new Set(options));
  });

  it("meet whole data, unless they are to be refused", () => {
    expect([...catalogue, ...beyond].filter((one) => lackOf(one.plan ?? one, one.means))).toEqual([]);
    for (const { plan, why } of unanswerable.filter((one) => one.plan)) expect(lackOf(plan)).toBe(why);
  });

  it("have figures even in the smallest world", () => {
    const empty = [...catalogue, ...beyond].filter((one) => !truthOf(world, one, one.means ?? USUAL).value);
    expect(empty.map(({ id }) => id)).toEqual([]);
  });
});
