import { eq, sql } from "drizzle-orm";
import { range, sumBy } from "es-toolkit";
import { afterEach, describe, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { openWorkspace } from "../../src/app/access/manage-workspaces.ts";
import { planCases, planChecks } from "../../src/app/evaluations/plans.ts";
import { storeSet } from "../../src/app/evaluations/sets.ts";
import { loadRoutes } from "../../src/app/models/routes.ts";
import { setRoute } from "../../src/app/models/switch-routes.ts";
import { chooseOrSync } from "../../src/app/models/sync.ts";
import { budgets, modelCalls } from "../../src/db/schema/models.ts";
import { workspaces } from "../../src/db/schema/shops.ts";
import { DEFAULT_ROUTES } from "../../src/domain/models/routing.ts";
import { useApi } from "../support/api.ts";
import { evaluate, partOf } from "../support/evaluations.ts";
import { useRig } from "../support/rig.ts";
import { WEB } from "../support/web.ts";

const rig = useRig(WEB);
const api = useApi(rig);
const [FLASH, PRO] = DEFAULT_ROUTES.question;
const [STEADY, DODGER] = ["cloudru:sim-north/steady", "cloudru:sim-south/dodger"];

afterEach(async () => {
  for (const table of [budgets, modelCalls]) await rig.app.db.delete(table);
});

const call = (values) => ({
  purpose: "replies",
  task: "reply",
  model: FLASH,
  promptHash: "",
  outcome: "ok",
  ...values,
});
const amounts = (rows) => rows.map(({ name, cost }) => [name, cost.roubles]);

it("keeps budgets to owners, and ceilings, models and evaluations to admins", async () => {
  const shop = await rig.openShop("review");
  const { workspaceId } = await rig.hire("owner");
  await rig.app.db.insert(modelCalls).values(call({ workspaceId, shopId: shop.id, costNanoroubles: 1e9 }));
  const owners = (path, body) => ({ who: ["owner"], path, body });
  const admins = (path, body) => ({ who: [], path, body });
  const wanted = { models: [FLASH], scope: "reply" };
  const secret = new RegExp(`${shop.name}|${FLASH}`);
  const budget = {
    getBudget: owners("/budget"),
    getSpending: owners("/budget/spending"),
    setCap: owners("/budget/caps/replies", { roubles: 1 }),
    draftHeld: owners("/budget/held/draft", { held: 1 }),
    listCeilings: admins("/budget/ceilings"),
    setCeiling: admins(`/budget/ceilings/${workspaceId}/replies`, { roubles: 1 }),
  };
  await api.expectGuarded("Budget", budget, secret);
  expect((await api.owner.get("/budget")).caps[0].cap.roubles).toBe(5000);
  const models = {
    listModelTasks: admins("/models/tasks"),
    previewSwitch: admins("/models/tasks/reply/preview", { models: [FLASH] }),
    switchModels: admins("/models/tasks/reply", { models: [FLASH], seen: 0 }),
    undoSwitch: admins("/models/tasks/reply/undo", { seen: 0 }),
    listModelChanges: admins("/models/changes"),
    listCatalogue: admins("/models/catalogue"),
    syncCatalogue: admins("/models/sync", {}),
    setModelOptions: admins("/models/catalogue/1", { output_cap: 1 }),
    getModelCosts: admins("/models/costs"),
  };
  await api.expectGuarded("Models", models, secret);
  const evaluations = {
    listEvaluationSets: admins("/evaluation-sets?scope=all"),
    quoteEvaluation: admins("/evaluation-quotes", wanted),
    startEvaluation: admins("/evaluations", { ...wanted, cap: 1, seen: 0 }),
    listEvaluations: admins("/evaluations"),
    getEvaluation: admins("/evaluations/1"),
    stopEvaluation: admins("/evaluations/1/stop", {}),
    resumeEvaluation: admins("/evaluations/1/resume", { cap: 1 }),
    getEvaluationReport: admins("/evaluations/1/report"),
    downloadEvaluationReport: admins("/evaluations/1/file"),
    compareEvaluationRuns: admins("/evaluation-comparison?a=1&b=2"),
  };
  await api.expectGuarded("Evaluations", evaluations, secret);
});

describe("the budget", () => {
  it("splits the workspace's own month by task and shop, and says what is uncertain", async () => {
    const shop = await rig.openShop("review");
    const { workspaceId } = await rig.hire("owner");
    const other = await openWorkspace(rig.app, OPERATOR, "ИП Петров");
    const month = sql`date_trunc('month', now(), 'Europe/Moscow')`;
    const own = { workspaceId, shopId: shop.id };
    await rig.app.db
      .insert(modelCalls)
      .values([
        call({ ...own, costNanoroubles: 3e9, createdAt: month }),
        call({ ...own, costNanoroubles: 50e9, createdAt: sql`${month} - interval '1 second'` }),
        call({ ...own, task: "verify", costNanoroubles: 2e9, estimated: true }),
        call({ workspaceId, purpose: "studies", costNanoroubles: 1e9 }),
        call({ workspaceId: other, costNanoroubles: 70e9 }),
        call({ purpose: "evaluations", costNanoroubles: 90e9 }),
      ]);
    const spending = await api.owner.get("/budget/spending");
    expect(spending).toMatchObject({ cost: { roubles: 6 }, calls: 3, doubts: [expect.stringContaining("length")] });
    expect(Object.fromEntries(amounts(spending.by_task))).toEqual({ Replies: 3, "Fact check": 2, Studies: 1 });
    expect(Object.fromEntries(amounts(spending.by_shop))).toEqual({ [shop.name]: 5, "No shop": 1 });

    const costs = await api.owner.get("/models/costs?days=1");
    expect(amounts(costs.by_task)).toContainEqual(["Evaluations", 90]);
    expect(sumBy(costs.by_model, ({ cost }) => cost.roubles)).toBe(costs.cost.roubles);
  });

  it("keeps a cap under the admin's ceiling, and lists every workspace's a page at a time", async () => {
    const workspaceId = await openWorkspace(rig.app, OPERATOR, "ИП Иванова");
    const owner = await api.clientOf(await rig.hire("owner", { workspaceId }));
    expect((await api.owner.post(`/budget/ceilings/${workspaceId}/studies`, { roubles: 50 })).status).toBe(204);
    expect((await api.owner.post("/budget/ceilings/999999/studies", { roubles: 50 })).status).toBe(404);
    expect(await owner.post("/budget/caps/studies", { roubles: 51 })).toMatchObject({ error: "over_ceiling" });
    for (const roubles of [-1, 1e7, "5"])
      expect((await owner.post("/budget/caps/studies", { roubles })).status).toBe(400);
    await owner.post("/budget/caps/studies", { roubles: 10.5 });
    await rig.app.db.update(budgets).set({ spent: 9e9 }).where(eq(budgets.workspaceId, workspaceId));
    const studies = { purpose: "studies", cap: { roubles: 10.5 }, ceiling: { roubles: 50 }, level: "near" };
    expect((await owner.get("/budget")).caps[1]).toMatchObject(studies);

    await rig.app.db.insert(workspaces).values(range(20).map((index) => ({ name: `Продавец ${index}` })));
    const first = await api.owner.get("/budget/ceilings");
    const second = await api.owner.get(`/budget/ceilings?after=${first.next}`);
    expect(first.defaults.map(({ ceiling }) => ceiling.roubles)).toEqual([5000, 1000, 1000]);
    expect(first.items.find(({ id }) => id === workspaceId).caps[1]).toMatchObject(studies);
    expect([first.items.length + second.items.length, second.next]).toEqual([
      await rig.app.db.$count(workspaces),
      null,
    ]);
  });

  it("drafts what the cap held only once there is room, and no more than was shown", async () => {
    await api.owner.post("/budget/caps/replies", { roubles: 0 });
    const shop = await rig.openShop("auto");
    const held = ["Отличная кружка", "Хороший чайник"].map((text) => shop.addReview({ rating: 5, text }));
    for (const item of held) await rig.reaches(item, "awaiting_approval");
    expect(await api.owner.get("/budget")).toMatchObject({ held: 2, may_draft: false });
    expect((await api.owner.post("/budget/held/draft", { held: 2 })).error).toBe("over_budget");
    await api.owner.post("/budget/caps/replies", { roubles: 100 });
    expect((await api.owner.post("/budget/held/draft", { held: 1 })).error).toBe("outdated");
    expect(rig.models.calls).toEqual([]);
    expect((await api.owner.post("/budget/held/draft", { held: 2 })).drafting).toBe(2);
    for (const item of held) await rig.reaches(item, "published");
  });
});

describe("models", () => {
  it("are switched on the evidence, never over a change that was not seen, and back", async () => {
    const { owner } = api;
    const tested = await chooseOrSync(rig.app, [PRO, DODGER]);
    const { runs } = await evaluate(rig.app, planCases(await partOf("cases", 3), tested, { tasks: ["question"] }));
    await rig.app.db.insert(modelCalls).values(call({ task: "question", outcome: "no_money" }));
    const { chain, recommended } = (await owner.get("/models/tasks")).items.find(({ task }) => task === "question");
    expect(chain).toMatchObject([
      { id: FLASH, health: "down", score: null },
      { id: PRO, health: "idle", score: { simulated: true, text: expect.stringContaining("[simulated]") } },
    ]);
    expect(recommended).toMatchObject({ models: [PRO], in_use: false });

    const path = "/models/tasks/question";
    const models = [FLASH, DODGER];
    const { seen, changes, warnings } = await owner.post(`${path}/preview`, { models });
    expect(changes).toMatchObject([{ against: { id: PRO }, comparison: { verdict: "worse", simulated: true } }]);
    expect(changes[0].details.join()).toContain("95% interval");
    expect(warnings).toContainEqual(expect.objectContaining({ kind: "untested", note: false }));
    const compared = await owner.get(`/evaluation-comparison?a=${runs[1]}&b=${runs[0]}`);
    expect(compared.comparison).toEqual(changes[0].comparison);

    const other = await setRoute(rig.app, OPERATOR, "question", [PRO]);
    expect(await owner.post(path, { models, seen })).toMatchObject({ status: 409, error: "outdated" });
    for (const bad of ["cloudru:sim-abroad/foreigner", "nothing"])
      expect((await owner.post(path, { models: [bad], seen: other.id })).error).toBe("unavailable");
    expect((await owner.post(`${path}/preview`, { models: ["nothing"] })).error).toBe("unavailable");
    expect((await owner.post(path, { models: [PRO, PRO], seen: other.id })).status).toBe(400);
    expect((await owner.post(path, { models: [PRO], seen: other.id })).error).toBe("same");
    const { id } = await owner.post(path, { models, seen: other.id });
    expect((await loadRoutes(rig.app.db)).question).toEqual(models);

    expect((await owner.post(`${path}/undo`, { seen: id })).after).toMatchObject([{ id: PRO }]);
    expect((await owner.post(`${path}/undo`, { seen: id })).error).toBe("outdated");
    expect((await owner.get("/models/changes")).items).toMatchObject([
      { undo: true },
      { by: expect.any(String) },
      { by: null },
    ]);
  });

  it("are listed without those abroad, and keep the options that a request leaves out", async () => {
    const { owner } = api;
    expect((await owner.post("/models/sync")).items).toContainEqual(expect.objectContaining({ failed: false }));
    const steady = async () => (await owner.get("/models/catalogue")).items.find(({ id }) => id === STEADY);
    const { items, foreign } = await owner.get("/models/catalogue");
    expect([foreign, items.some(({ id }) => id.includes("foreigner"))]).toEqual([1, false]);
    const before = await steady();
    const path = `/models/catalogue/${before.key}`;
    await owner.post(path, { price: { input: 1, output: 2 } });
    await owner.post(path, { output_cap: 900 });
    expect(await steady()).toMatchObject({ price: { output: { roubles: 2 } }, output_cap: 900 });
    expect((await owner.post(path, { api: "native" })).error).toBe("no_native_api");
    expect((await owner.post("/models/catalogue/999999", {})).status).toBe(404);
    await owner.post(path, { price: null, output_cap: null });
    expect(await steady()).toEqual(before);
  });
});

describe("an evaluation", () => {
  const reaches = (id, state) => expect.poll(async () => (await api.owner.get(`/evaluations/${id}`)).state).toBe(state);

  it("is paid for once, stops at its cap, goes on, and is reported", async () => {
    const { owner } = api;
    const set = await storeSet(rig.app.db, await partOf("cases", 20));
    expect((await owner.get("/evaluation-sets?scope=reply")).items[0].id).toBe(set);
    const wanted = { models: [STEADY, DODGER], scope: "reply", set };
    expect((await owner.post("/evaluation-quotes", { ...wanted, scope: "verify" })).status).toBe(404);
    const { calls, seen } = await owner.post("/evaluation-quotes", wanted);
    const starts = await Promise.all([1, 2].map(() => owner.post("/evaluations", { ...wanted, cap: 0, seen })));
    expect(starts.map(({ status }) => status).sort()).toEqual([200, 409]);
    const { id } = starts.find(({ status }) => status === 200);
    await reaches(id, "capped");
    expect(rig.models.calls).toEqual([]);

    const path = `/evaluations/${id}`;
    const cap = (await owner.get(path)).cap_to_resume.roubles;
    await owner.post(`${path}/resume`, { cap });
    await reaches(id, "done");
    expect(rig.models.calls).toHaveLength(calls);
    expect(await owner.post(`${path}/stop`)).toMatchObject({ state: "done", answered: calls, cap_to_resume: null });
    expect((await owner.post(`${path}/resume`, { cap })).error).toBe("not_stopped");

    const report = await owner.get(`${path}/report`);
    expect(report).toMatchObject({ simulated: true, recommended: [{ task: "reply", models: [] }] });
    expect(report.sections.find(({ title }) => title === "By task").blocks[0].rows).toHaveLength(2);
    expect(`${(await owner.get(`${path}/file?language=ru`)).bytes}`).toContain("По категориям");
    expect((await owner.get("/evaluations/999999/report")).status).toBe(404);
  });

  it("of checkers is reported too, and is not compared with one of cases", async () => {
    const { owner } = api;
    const tested = await chooseOrSync(rig.app, [STEADY]);
    const cases = await evaluate(rig.app, planCases(await partOf("cases", 100), tested));
    const checks = await evaluate(rig.app, planChecks(await partOf("checks", 40), tested));
    expect((await owner.get(`/evaluations/${checks.id}/report`)).sections.map(({ title }) => title)).toContain(
      "Checker",
    );
    const refused = await owner.get(`/evaluation-comparison?a=${cases.runs[0]}&b=${checks.runs[0]}`);
    expect(refused).toMatchObject({ status: 422, error: "incomparable" });

    const newest = await owner.get("/evaluations?limit=1");
    expect(newest.items).toMatchObject([{ id: checks.id, runs: [{ scores: [{ scope: "verify" }] }] }]);
    expect((await owner.get(`/evaluations?limit=1&after=${newest.next}`)).items).toMatchObject([{ id: cases.id }]);
  });
});
