import { readFile, writeFile } from "node:fs/promises";
import { eq } from "drizzle-orm";
import { sumBy } from "es-toolkit";
import { beforeAll, beforeEach, expect, it } from "vitest";
import { Forbidden, OPERATOR } from "../../src/app/access/actor.ts";
import { openWorkspace } from "../../src/app/access/manage-workspaces.ts";
import { defaultWorkspaceId } from "../../src/app/access/workspaces.ts";
import { budgetOf, setDefaultCeilings } from "../../src/app/models/spending.ts";
import { setRoute } from "../../src/app/models/switch-routes.ts";
import { answersOf, rawOf, studyProgress } from "../../src/app/studies/answers.ts";
import { runStudy } from "../../src/app/studies/collect.ts";
import { confirmAbroad, resumeStudy, startStudy, stopRepeating, stopStudy } from "../../src/app/studies/control.ts";
import { preflight } from "../../src/app/studies/preflight.ts";
import { draftStudy, findStudy, ownStudy, seriesOf } from "../../src/app/studies/studies.ts";
import { studyWork } from "../../src/app/studies/work.ts";
import { budgets, models } from "../../src/db/schema/models.ts";
import { notices } from "../../src/db/schema/notices.ts";
import { studies } from "../../src/db/schema/studies.ts";
import { fromRoubles } from "../../src/domain/models/cost.ts";
import { orderRuns } from "../../src/domain/studies/order/plan.ts";
import { plannedRuns } from "../../src/domain/studies/runs.ts";
import { ASSISTANTS, SANDBOX_BRANDS } from "../../src/sandbox/models/assistants.ts";
import { scratchPath } from "../app/files/scratch.ts";
import { spawnOtklik } from "../support/command.ts";
import { useRig } from "../support/rig.ts";
import { collect, fullVisibility, queries, system, visibility } from "../support/studies.ts";

const rig = useRig({ telegram: false });
let [app, db, router, workspaceId] = [];

beforeAll(async () => {
  // One call at a time shows the order of sending.
  await rig.restart({ ...rig.models.openrouterSettings, OPENROUTER_CONCURRENCY: "1" });
  [app, db, router] = [rig.app, rig.app.db, rig.models.openrouter];
  workspaceId = await defaultWorkspaceId(db);
});
beforeEach(async () => {
  Object.assign(router, { script: () => undefined, searchFee: 0.007 });
  router.calls.length = 0;
  await db.delete(budgets);
});

const draft = (protocol, personId = null) => draftStudy(app, { workspaceId, personId }, protocol);
const now = (study) => findStudy(db, workspaceId, study.id);
const statuses = async (study) => (await answersOf(db, study)).map(({ status }) => status);
const reaches = (study, state) => expect.poll(async () => (await now(study)).state).toBe(state);
const playing = (...script) => {
  router.script = () => script[router.calls.length - 1];
};
async function resume(study, cap) {
  expect(await resumeStudy(app, OPERATOR, study.id, cap)).toBe(true);
  await runStudy(app, study.id);
  return now(study);
}

it("collects 100 answers from 4 systems and 10 queries in the planned order, with the canary paid for and left out", async () => {
  const before = await preflight(app, await draft(fullVisibility()));
  expect(before).toMatchObject({ calls: 104, answers: 100, abroad: true, assumed: { length: 4 } });
  const study = await collect(app, fullVisibility());
  const [answers, progress] = [await answersOf(db, study), await studyProgress(db, study)];
  expect(progress).toMatchObject({
    state: "done",
    planned: 100,
    statuses: { valid: 100 },
    unbilled: 0,
    simulated: true,
  });
  expect(router.calls.slice(4).map(({ model, prompt }) => [model.split("/")[1], prompt])).toEqual(
    plannedRuns(study.protocol).map(({ system, request }) => [system, request.messages[0].content]),
  );
  expect(progress.spent).toBeGreaterThan(sumBy(answers, ({ cost }) => cost));
  expect((await budgetOf(db, workspaceId, "studies")).spent).toBe(progress.spent);

  const of = (name) => answers.filter((answer) => answer.system === name);
  for (const { name, model } of study.protocol.systems) {
    const listing = (brand) => of(name).filter(({ text }) => new RegExp(`(\\*\\*|\\d\\. )${brand.name}`).test(text));
    expect(SANDBOX_BRANDS.map((brand) => 4 * listing(brand).length)).toEqual(ASSISTANTS[model.split(":")[1]].shares);
  }
  const cited = (name) =>
    of(name).flatMap(({ text, citations }) => citations.map(({ start, end }) => text.slice(start, end)));
  expect([cited("guide")[0], new Set(cited("scout")), cited("adviser")]).toEqual(["[1]", new Set([""]), []]);

  const raw = await rawOf(db, study, answers[0].key);
  expect(JSON.parse(raw.request)).toEqual(router.calls[4].body);
  expect(JSON.parse(raw.response).choices[0].message.content).toBe(answers[0].text);

  const again = await draft(fullVisibility());
  expect((await answersOf(db, again)).map(({ key }) => key)).toEqual([...new Set(answers.map(({ key }) => key))]);
  const other = await answersOf(db, await draft({ ...fullVisibility(), name: "Другое" }));
  expect(other.filter(({ key }) => answers.some((answer) => answer.key === key))).toEqual([]);
  const after = await preflight(app, again);
  expect([after.assumed, after.estimate / progress.spent]).toEqual([[], expect.closeTo(1, 6)]);
});

it("keeps a stored protocol from changing, and a study from other workspaces", async () => {
  const study = await draft(visibility());
  const change = db.update(studies).set({ protocol: { ...study.protocol, seed: 2 } });
  await expect(change).rejects.toMatchObject({ cause: { message: "A study's protocol is frozen" } });
  expect(await findStudy(db, await openWorkspace(app, OPERATOR, "Чужие"), study.id)).toBeUndefined();
});

it("calls nobody abroad until an owner confirms, and sends no temperature to any provider", async () => {
  const systems = [
    { name: "home", model: "yandex:aliceai-llm" },
    { name: "external", model: "cloudru:sim-abroad/foreigner" },
    system("guide"),
    system("guide", { name: "searching", web_search: true }),
  ];
  const analyst = await rig.hire("analyst");
  const stranger = await rig.hire("owner", { workspaceId: await openWorkspace(app, OPERATOR, "Другие") });
  const study = await draft(visibility({ systems, queries: queries(1) }), analyst.personId);
  for (const person of [analyst, stranger])
    await expect(confirmAbroad(app, person, study.id)).rejects.toThrow(Forbidden);
  const problems = [{ kind: "unconfirmed", systems: ["external", "guide", "searching"] }];
  expect(await startStudy(app, study)).toEqual({ started: false, problems });
  expect([router.calls, rig.models.calls]).toEqual([[], []]);

  const owner = await rig.hire("owner");
  await confirmAbroad(app, owner, study.id);
  expect(await ownStudy(app, owner, study.id)).toMatchObject({ confirmedBy: owner.personId });
  const starts = await Promise.all([startStudy(app, study), startStudy(app, study)]);
  expect(starts.map(({ started }) => started).sort()).toEqual([false, true]);
  await reaches(study, "done");
  expect(await statuses(study)).toEqual(Array(4).fill("valid"));
  expect(router.calls.map(({ body }) => "tools" in body).sort()).toEqual([false, false, true, true]);
  for (const { key } of await answersOf(db, study))
    expect((await rawOf(db, study, key)).request).not.toMatch(/temperature|sandbox-\w+-key/);
  expect(await db.select().from(notices).where(eq(notices.kind, "study"))).toMatchObject([
    { personId: analyst.personId, content: { studyId: study.id } },
  ]);
  await expect(setRoute(app, OPERATOR, "reply", [systems[2].model])).rejects.toThrow("not a known model");
});

it("does not call a model that has moved abroad since the start", async () => {
  const model = "yandex:yandexgpt-5.1";
  const study = await draft(visibility({ systems: [{ name: "moved", model }] }));
  await startStudy(app, study);
  await db.update(models).set({ foreign: true }).where(eq(models.id, model));
  await runStudy(app, study.id);
  expect([(await now(study)).cause, rig.models.calls]).toEqual([{ kind: "failures", halts: { moved: "foreign" } }, []]);
});

it("names what keeps a study from starting", async () => {
  const systems = [{ name: "a", model: "own:llama" }, { name: "b", model: "cloudru:no/such" }, system("guide")];
  await setDefaultCeilings(db, 0);
  const { problems } = await preflight(app, await draft(visibility({ systems, budget: 1 })));
  await setDefaultCeilings(db, 5000);
  const kinds = ["no_key", "unknown_model", "budget_too_small", "workspace_budget", "unconfirmed"];
  expect(problems.map(({ kind }) => kind)).toEqual(kinds);
});

it("collects nothing after a bad canary, and goes on after one that got no answer", async () => {
  const failed = await collect(app, visibility({ systems: [system("guide"), system("impostor")], every_days: 1 }));
  const faults = [{ system: "impostor", status: "wrong_model", answeredBy: "sim-west/impostor-mini (SIM-WEST)" }];
  expect(failed).toMatchObject({ state: "failed", repeatAt: null, cause: { kind: "canary", systems: faults } });
  expect([await resumeStudy(app, OPERATOR, failed.id), router.calls.length]).toEqual([false, 2]);

  router.script = () => ({ status: 402 });
  const halted = await collect(app, visibility());
  expect([halted.cause, router.calls.length]).toEqual([{ kind: "failures", halts: { guide: "no_money" } }, 3]);
  router.script = () => undefined;
  expect([(await resume(halted)).state, router.calls.length]).toEqual(["done", 7]);
});

it("retries only listed troubles, and never a finished answer", async () => {
  const throttled = { status: 200, body: '{"error":{"code":429}}' };
  const finished = [
    { text: "Тепло", finishReason: "length" },
    { text: "" },
    { text: "", finishReason: "content_filter" },
  ];
  playing(undefined, throttled, undefined, ...finished, { status: 400 }, { status: 501 });
  const study = await collect(app, visibility({ queries: queries(6) }));
  expect(await statuses(study)).toEqual(["valid", "cut_off", "empty", "refused", "rejected", "pending"]);
  expect([study.cause, router.calls.length]).toEqual([{ kind: "failures", halts: { guide: "server_error" } }, 8]);
  expect([(await resume(study)).state, router.calls.length]).toEqual(["done", 9]);
});

it("keeps the budget when searches cost far more than was assumed, from the first call after the canary", async () => {
  router.searchFee = 0.3;
  const study = await collect(app, visibility({ queries: queries(5), budget: 55 }));
  expect([study.state, study.cause, router.calls.length]).toEqual(["capped", { kind: "budget" }, 1]);
  await resume(study, fromRoubles(120));
  const { answered, spent, capToFinish } = await studyProgress(db, study);
  expect([answered, spent <= fromRoubles(120)]).toEqual([2, true]);
  expect([(await resume(study, capToFinish)).state, router.calls.length]).toEqual(["done", 6]);
});

it("stops when the workspace's month of studies is used up", async () => {
  router.script = async () => void (await db.update(budgets).set({ ownCap: 1 }));
  expect((await collect(app, visibility())).cause).toEqual({ kind: "workspace_budget" });
  expect(router.calls).toHaveLength(2);
});

it("sends an order test's runs as planned", async () => {
  const example = JSON.parse(await readFile("docs/examples/order-test.json", "utf8"));
  const study = await collect(app, { ...example, rounds: 2, systems: [system("hasty"), system("careful")] });
  const [runs, answers] = [orderRuns(study.protocol, 1), await answersOf(db, study)];
  const choices = (name) =>
    answers.filter((one) => one.system === name).map((one) => [one.subject, one.repetition, one.text.slice(7, 11)]);
  expect(choices("hasty")).toEqual(runs.map(({ subject, round, order }) => [subject, round, order[0]]));
  expect(choices("careful")).toEqual(runs.map(({ subject, round }) => [subject, round, study.protocol.offers[1].id]));
});

it("repeats on schedule in workers, with the same consent and fresh calls, until told to stop", async () => {
  const first = await collect(app, visibility({ every_days: 7 }));
  const work = studyWork(app);
  expect(await work.due()).toEqual([]);
  await rig.pass(7 * 86_400);
  await Promise.all([work.run(first.id), work.run(first.id)]);
  const [second, ...earlier] = await seriesOf(db, first);
  await reaches(second, "done");
  expect(earlier).toMatchObject([{ id: first.id, repeatAt: null }]);
  expect(second).toMatchObject({ protocolHash: first.protocolHash, confirmedAt: earlier[0].confirmedAt });
  expect(router.calls).toHaveLength(8);

  await db.update(budgets).set({ ownCap: 1 });
  await rig.pass(7 * 86_400);
  await work.run(second.id);
  const [third] = await seriesOf(db, first);
  expect(third).toMatchObject({ state: "failed", cause: { problems: [{ kind: "workspace_budget" }] } });
  expect([await stopRepeating(app, OPERATOR, first.id), await stopRepeating(app, OPERATOR, first.id)]).toEqual([
    true,
    false,
  ]);
});

it("killed midway on the command line, pays again only for the call that was in flight", async () => {
  const path = await scratchPath("protocol.json");
  await writeFile(path, JSON.stringify(visibility({ queries: queries(1, 1, 1, 1, 1, 1) })));
  playing(undefined, undefined, undefined, undefined, new Promise(() => {}));
  const killed = spawnOtklik(["study", "run", path, "--confirm-abroad"], { env: rig.env });
  await expect.poll(() => router.calls.length).toBe(5);
  killed.child.kill("SIGKILL");
  const study = await now({ id: +/Study (\d+)/.exec((await killed.ended).stderr)[1] });
  expect(await resumeStudy(app, OPERATOR, study.id)).toBe(false);

  await rig.pass(60);
  for (const slot of ["openrouter:0", "openrouter:trials:0"]) await app.counters.clear(`slot:${slot}`);
  expect(await studyProgress(db, study)).toMatchObject({ state: "stopped", answered: 3 });
  expect([
    await stopStudy(app, OPERATOR, study.id),
    await stopStudy(app, OPERATOR, study.id),
    router.calls.length,
  ]).toEqual([true, false, 5]);
  await resume(study);
  const prompts = router.calls.slice(1).map(({ prompt }) => prompt);
  expect([prompts.length, new Set(prompts).size, prompts[3]]).toEqual([7, 6, prompts[4]]);
  const { state, unbilled } = await studyProgress(db, study);
  expect([state, unbilled > 0]).toEqual(["done", true]);
});
