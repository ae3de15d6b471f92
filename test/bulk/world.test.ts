import { beforeAll, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { defaultWorkspaceId } from "../../src/app/access/workspaces.ts";
import { askerDataOf } from "../../src/app/analytics/analyst/asks.ts";
import { Measurement } from "../../src/app/analytics/metrics/measure.ts";
import { examine } from "../../src/app/evaluations/analyst/examine.ts";
import { askedAt, loadWorld } from "../../src/app/evaluations/analyst/load-world.ts";
import { pinnedRoute } from "../../src/app/evaluations/analyst/pinned-route.ts";
import { chooseModels } from "../../src/app/models/catalogue.ts";
import { markOutcome } from "../../src/domain/evals/mark-analyst.ts";
import { METRICS } from "../../src/domain/metrics/catalogue.ts";
import { DEFAULT_DEFINITIONS } from "../../src/domain/metrics/choices.ts";
import { fromRoubles } from "../../src/domain/models/cost.ts";
import { QUESTIONS } from "../../src/world/questions/questions.ts";
import { truthOf } from "../../src/world/truth/truth.ts";
import { makeWorld } from "../../src/world/world.ts";
import { useRig } from "../support/rig.ts";
import { oracle } from "../support/world.ts";

const rig = useRig({ telegram: false, marketplaces: [], keepShops: true });
const world = makeWorld({ seed: 1, lines: 10_000 });
let askerData;

beforeAll(async () => {
  const workspaceId = await defaultWorkspaceId(rig.app.db);
  await loadWorld(rig.app, workspaceId, world);
  askerData = await askerDataOf(rig.app.db, { workspaceId, personId: null }, askedAt(world));
});

async function examined(questions, script) {
  rig.models.script = script;
  const { route } = await pinnedRoute(
    rig.app,
    OPERATOR,
    (await chooseModels(rig.app, ["aliceai-llm-flash"]))[0],
    fromRoubles(100),
  );
  return examine(askerData, world, questions, { route, repeats: 1 });
}

it("given the right plan, every question matches the truth, component by component, or is refused", {
  timeout: 300_000,
}, async () => {
  const { asked, before, after } = await examined(QUESTIONS, oracle());
  expect(asked.length).toBeGreaterThanOrEqual(60);
  const faults = asked.filter(
    ({ kind, after: { verdict } }) => verdict !== (kind === "unanswerable" ? "refused" : "right"),
  );
  expect(faults.map(({ id, after: mark }) => ({ id, ...mark }))).toEqual([]);
  expect(after).toMatchObject({ passed: true, asked: 0 });
  // Before clarification it asks, and never guesses.
  expect(before.silentlyWrong.count).toBe(0);
  expect(before.asked).toBeGreaterThan(20);
  console.log(
    `With the right plans (simulated): ${JSON.stringify({ before: before.coverage, after: after.coverage })}`,
  );
});

it("fails a planner that answers everything, with a filter dropped", async () => {
  const some = QUESTIONS.filter(({ kind, plan }) => plan?.category || (kind === "unanswerable" && !plan));
  const careless = oracle((planned) => ({
    ...planned,
    action: "metric",
    metric: planned.metric ?? "reviews",
    period: planned.period ?? "2026-03",
    category: null,
  }));
  const { after, asked } = await examined(some, careless);
  expect(new Set(asked.map((one) => one.after.verdict))).toEqual(new Set(["wrong"]));
  expect(after.passed).toBe(false);
});

// Each fault is planted in a right answer, as an analyst that had it would have got it.
const plan = { metric: "average_order_value", period: "2026-Q2" };
const known = { ...DEFAULT_DEFINITIONS, customers: "known" };
const resultOf = async (definitions, changes) =>
  (await Measurement.of(askerData, { ...plan, ...changes })).result(definitions);

function withComponents(result, change) {
  const components = { ...result.components, ...change };
  const amounts = { ...components, gross: components.gross * 100, returns: components.returns * 100 };
  return { kind: "answer", result: { ...result, components, value: METRICS[plan.metric].value(amounts, known) } };
}

it.each([
  ["nothing", "right", async (right) => withComponents(right, {})],
  [
    "guests out of sales, with their returns still subtracted",
    "wrong",
    async (right) => withComponents(right, { returns: (await resultOf(DEFAULT_DEFINITIONS)).components.returns }),
  ],
  ["the returns table left out", "wrong", async (right) => withComponents(right, { returns: 0 })],
  ["a claim that the data has no returns", "refused", async () => ({ kind: "declined", limit: "returns", offers: [] })],
  [
    "totals doubled by a join, which leaves their quotient right",
    "components",
    async (right) =>
      withComponents(
        right,
        Object.fromEntries(Object.entries(right.components).map(([name, amount]) => [name, 2 * amount])),
      ),
  ],
  ["an answer with no figure to compare", "uncomparable", async () => ({ kind: "table", rows: [["много"]] })],
])("the scorer, given %s, says %s", async (_, verdict, plant) => {
  expect(markOutcome(await plant(await resultOf(known)), truthOf(world, { plan }, known)).verdict).toBe(verdict);
});

it("the scorer fails growth that was given against a period covered in part", async () => {
  const { plan: partial } = QUESTIONS.find(({ id }) => id === "growth-against-a-part");
  const blind = {
    ...askerData,
    shops: askerData.shops.map((shop) => ({ ...shop, spans: { ...shop.spans, sales: [world.days] } })),
  };
  const result = await (await Measurement.of(blind, partial)).result(DEFAULT_DEFINITIONS);
  expect(markOutcome({ kind: "answer", result }, undefined).verdict).toBe("wrong");
});
