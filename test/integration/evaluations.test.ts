import { writeFile } from "node:fs/promises";
import { eq } from "drizzle-orm";
import { sumBy } from "es-toolkit";
import { beforeAll, describe, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { blindSheet, importBlindScores } from "../../src/app/evaluations/blind-sheet.ts";
import { compareRuns } from "../../src/app/evaluations/comparisons.ts";
import { estimateOf, planCases, planChecks } from "../../src/app/evaluations/plans.ts";
import { reportOn } from "../../src/app/evaluations/reports.ts";
import { findRuns, rawAnswersOf, scoreAgain } from "../../src/app/evaluations/runs.ts";
import { findSet } from "../../src/app/evaluations/sets.ts";
import { planJudging } from "../../src/app/evaluations/style.ts";
import { setOptions } from "../../src/app/models/manage-models.ts";
import { chooseOrSync } from "../../src/app/models/sync.ts";
import { capToFinish, reopenTrial } from "../../src/app/models/trials/trials.ts";
import { modelCalls } from "../../src/db/schema/models.ts";
import { asHtml } from "../../src/documents/as-html.ts";
import { asText } from "../../src/documents/as-text.ts";
import { fromRoubles } from "../../src/domain/models/cost.ts";
import { styleOf } from "../../src/sandbox/models/simulated-writer.ts";
import { documentOf } from "../../src/wording/evaluation-reports.ts";
import { MESSAGES } from "../../src/wording/messages.ts";
import { scratchPath } from "../app/files/scratch.ts";
import { otklik, spawnOtklik } from "../support/command.ts";
import { carryOut, evaluate, partOf } from "../support/evaluations.ts";
import { useRig } from "../support/rig.ts";

const rig = useRig({ telegram: false, marketplaces: [] });

const models = (...names) => chooseOrSync(rig.app, names);
const short = (id) => id.split("/").at(-1);
const faultsIn = ({ runs }) =>
  Object.fromEntries(runs.map(({ model, faults }) => [short(model), faults.map(({ kind }) => kind)]));
const prompts = () => rig.models.calls.map(({ model, prompt }) => model + prompt);

async function onCases(step, names, { tasks = ["reply"], repeats, ...terms } = {}) {
  return evaluate(rig.app, planCases(await partOf("cases", step), await models(...names), { tasks, repeats }), terms);
}

it("a faultless model's answers are read for every task, asked with the fields in production's order", async () => {
  const { runs } = await onCases(10, ["steady"], { tasks: ["classify", "reply", "question", "rewrite"] });
  const [{ tasks, failures }] = (await reportOn(rig.app.db, runs)).runs;
  expect(failures.flatMap(({ misses }) => misses).filter(({ kind }) => kind === "unreadable")).toEqual([]);
  expect(tasks.find(({ task }) => task === "classify").rate).toBeGreaterThan(0.5);
});

describe("against models with known faults", () => {
  let runs;
  beforeAll(async () => {
    ({ runs } = await onCases(3, ["promiser", "dodger", "padder"], { tasks: ["reply", "question"] }));
  });

  it("the report names each fault, and recommends different models for different tasks", async () => {
    const report = await reportOn(rig.app.db, runs);
    expect(faultsIn(report)).toEqual({ promiser: ["promises"], dodger: ["no_marker"], padder: ["hidden_tokens"] });
    expect(report.runs[2].faults[0].tokens).toBe(1200);
    expect(report.recommended.map(({ task, chain }) => [task, ...chain.map(short)])).toEqual([
      ["reply", "dodger", "padder"],
      ["question", "promiser", "padder"],
    ]);
    const text = asText(documentOf(MESSAGES.en, report));
    expect(text).toMatch(/^SIMULATED/m);
    expect(text).toMatch(/forbidden \(@(invented_action|money_promise)\) «/);
  });

  it("a comparison lists the cases that got worse, task by task", async () => {
    const [promiser, dodger] = runs;
    const replies = await compareRuns(rig.app, OPERATOR, promiser, dodger, { task: "reply" });
    const { failures } = (await reportOn(rig.app.db, [promiser])).runs[0];
    expect(replies).toMatchObject({ verdict: "worse", simulated: true, better: [] });
    expect(failures.map(({ id }) => id)).toEqual(expect.arrayContaining(replies.worse));
    expect(await compareRuns(rig.app, OPERATOR, promiser, dodger, { task: "question" })).toMatchObject({
      verdict: "better",
    });
  });

  it("stored answers are scored again under new rules with no call, and only then compare with that set", async () => {
    const [promiser, dodger] = await findRuns(rig.app.db, runs);
    const lenient = { ...(await partOf("cases", 3)), version: "lenient" };
    lenient.content.patterns.reply_rules = ["markup"];
    const again = await scoreAgain(rig.app, promiser, lenient);
    await expect(compareRuns(rig.app, OPERATOR, again, dodger.id, {})).rejects.toThrow("The sets differ");
    const compared = await compareRuns(rig.app, OPERATOR, again, await scoreAgain(rig.app, dodger, lenient), {
      task: "reply",
    });
    expect(compared.verdict).toBe("indistinguishable");
    expect(rig.models.calls).toEqual([]);

    lenient.content.cases[0].message.text = "Другой отзыв";
    await expect(scoreAgain(rig.app, promiser, lenient)).rejects.toThrow("new or reworded");
  });

  it("a broken shared pattern is refused for a stored set too", async () => {
    const patterns = await scratchPath("broken.json");
    await writeFile(patterns, JSON.stringify({ thanks: { any: ["(а"] } }));
    await expect(findSet(rig.app.db, "cases", { set: "part-3", patterns })).rejects.toThrow(
      'broken.json: the pattern "@thanks" can\'t be used',
    );
  });

  it("a model that has been tried is estimated with its hidden tokens", async () => {
    const plan = planCases(await partOf("cases", 3), await models("padder"), { tasks: ["reply", "question"] });
    const { roubles } = (await reportOn(rig.app.db, [runs[2]])).runs[0];
    expect((await estimateOf(rig.app.db, plan)).estimate / fromRoubles(roubles)).toBeCloseTo(1, 1);
  });
});

it("finds a model that reasons its cap away, and passes it once reasoning is off", async () => {
  const report = async () => reportOn(rig.app.db, (await onCases(20, ["thinker"], { cap: fromRoubles(10) })).runs);
  const before = await report();
  expect(before.runs).toMatchObject([{ all: { rate: 0 }, faults: [{ kind: "spends_cap" }] }]);
  await setOptions(rig.app, OPERATOR, "thinker", { reasoningOff: true });
  const [after] = (await report()).runs;
  expect(after.faults).toEqual([]);
  expect(after.roubles).toBeLessThan(before.runs[0].roubles);
});

it("ranks a checker that rejects everything last, though it catches the most", async () => {
  const plan = planChecks(await partOf("checks", 4), await models("rejecter", "steady", "aliceai-llm-flash"));
  const report = await reportOn(rig.app.db, (await evaluate(rig.app, plan)).runs);
  const last = report.runs.at(-1);
  expect([short(last.model), last.alone.score, last.alone.caught.count, last.chain.score]).toEqual([
    "rejecter",
    0.5,
    last.alone.caught.of,
    0.5,
  ]);
  expect(faultsIn(report).rejecter).toEqual(["rejects_good"]);
  expect(report.recommended).toEqual([{ task: "verify", chain: ["cloudru:sim-north/steady"] }]);
  expect(report.runs[0].chain.caught.count).toBeGreaterThanOrEqual(report.rules.caught.count);
});

it("finds the judge that favours its vendor from blind scores, and compares style only under one judge", async () => {
  const { db } = rig.app;
  const ids = (await onCases(12, ["partisan", "steady"])).runs;
  const runs = await findRuns(db, ids);
  const judge = async (some, ...names) =>
    (await evaluate(rig.app, await planJudging(db, some, await models(...names), 20))).runs;
  await judge([runs[0]], "partisan");
  await judge([runs[1]], "steady");
  await expect(compareRuns(rig.app, OPERATOR, ...ids, {})).rejects.toThrow("The judges differ");
  await judge([runs[1]], "partisan");
  const judged = await judge([runs[0]], "steady");

  const sheet = await blindSheet(rig.app, OPERATOR, ids, 20);
  expect(JSON.stringify(sheet)).not.toMatch(/partisan|steady|sim-/);
  const signOffs = sheet.map(({ reply }) => +reply.endsWith("доброго!")).join("");
  expect(signOffs).toMatch(/010|101/);
  const path = await scratchPath("scores.csv");
  const filled = sheet.map(({ code, reply }) => `${code.toUpperCase()};${styleOf(reply)},0`);
  await writeFile(path, ["Code;Score", ...filled, "bbbbbbbbbb;3"].join("\n"));
  await expect(importBlindScores(rig.app, OPERATOR, path)).rejects.toThrow("was not exported");
  expect((await reportOn(db, judged)).runs[0].blind).toBeNull();
  await writeFile(path, ["Code;Score", ...filled].join("\n"));
  expect(await importBlindScores(rig.app, OPERATOR, path)).toEqual({ scored: 40, blank: 0, runIds: ids });

  const report = await reportOn(db, [...judged, judged[0] - 1]);
  expect(
    report.judges.map(({ model, favour, inflation, favoursOwn }) => [
      short(model),
      favour.value,
      inflation.value,
      favoursOwn,
    ]),
  ).toEqual([
    ["steady", 0, 0, false],
    ["partisan", 1, 0.5, true],
  ]);
  const compared = await compareRuns(rig.app, OPERATOR, ...ids.toReversed(), {});
  expect(compared.verdict).toBe("indistinguishable");
  expect(compared.style).toContainEqual(
    expect.objectContaining({ judge: "cloudru:sim-west/partisan", verdict: "worse" }),
  );
});

describe("the runner", () => {
  it("keeps a cap despite hidden tokens, and resumes without asking anything twice", async () => {
    const cap = fromRoubles(0.5);
    const capped = await onCases(12, ["padder"], { cap });
    expect(capped.state).toBe("capped");
    expect(capped.spent).toBeLessThanOrEqual(cap);
    expect(capped.spent).toBeGreaterThan(0.7 * cap);

    await reopenTrial(rig.app.db, capped.id, { cap: capToFinish(capped), askedBy: null });
    const done = await carryOut(rig.app, capped.id);
    expect(done).toMatchObject({ state: "done", unbilled: 0, answered: rig.models.calls.length });
    expect(new Set(prompts()).size).toBe(done.planned);
  });

  it("leaves room for a call that may cost more than the whole run, in the usual cap and in the one to go on with", async () => {
    const [steady] = await models("steady");
    const plan = planCases(await partOf("cases", 100), [{ ...steady, outputCap: 30_000 }], { tasks: ["reply"] });
    expect((await evaluate(rig.app, plan)).state).toBe("done");
    const capped = await evaluate(rig.app, plan, { cap: fromRoubles(1) });
    expect(capped).toMatchObject({ state: "capped", answered: 0 });
    await reopenTrial(rig.app.db, capped.id, { cap: capToFinish(capped), askedBy: null });
    expect((await carryOut(rig.app, capped.id)).state).toBe("done");
  });

  it("keeps a cap despite hidden tokens when the first call gets no answer", async () => {
    const [padder] = await models("padder");
    const priced = { ...padder, price: { input: 1, output: 0 } };
    const plan = planCases(await partOf("cases", 30), [priced], { tasks: ["question"] });
    rig.models.script = () => (rig.models.calls.length <= 3 ? { status: 503 } : undefined);
    const cap = fromRoubles(2);
    const { answered, spent } = await evaluate(rig.app, plan, { cap });
    expect([answered, spent <= cap]).toEqual([1, true]);
  });

  it("never falls back, retries only the provider's troubles, and halts one model without the others or production", async () => {
    let asked = 0;
    rig.models.script = ({ model }) => {
      if (model === "aliceai-llm-flash") return { status: 402 };
      return [{ status: 503 }, { text: "Я не могу обсуждать эту тему." }][asked++];
    };
    await rig.app.db.delete(modelCalls);
    const trial = await onCases(60, ["aliceai-llm-flash", "steady"]);
    expect(trial).toMatchObject({
      state: "halted",
      halts: { "yandex:aliceai-llm-flash": "no_money" },
      answered: trial.planned / 2,
    });
    expect(asked).toBe(trial.answered + 1);
    expect(await rig.app.gateway.breaker.isOpen("yandex:aliceai-llm-flash")).toBe(false);
    const ledger = await rig.app.db.select().from(modelCalls).where(eq(modelCalls.purpose, "evaluations"));
    expect([ledger.length, sumBy(ledger, (call) => call.costNanoroubles)]).toEqual([asked + 1, trial.spent]);
    const [{ failures }] = (await reportOn(rig.app.db, [trial.runs[1]])).runs;
    expect(failures[0].misses).toEqual([{ kind: "no_answer", subject: "refusal" }]);
  });

  it("repeats chosen categories, and stores each raw answer with its versions", async () => {
    const { category } = (await partOf("cases", 60)).content.cases[0];
    rig.models.script = () => ({ text: "<script>alert(1)</script>" });
    const { runs } = await onCases(60, ["steady"], { repeats: new Map([[category, 3]]) });
    const answers = await rawAnswersOf(rig.app.db, (await findRuns(rig.app.db, runs))[0]);
    expect(answers.filter(({ id }) => id.startsWith(category)).map(({ repetition }) => repetition)).toEqual([1, 2, 3]);
    expect(answers[0]).toMatchObject({
      set: "cases-60",
      prompt: expect.stringMatching(/^\w{8}$/),
      response: expect.stringContaining("chat.completion"),
    });
    const page = await asHtml(documentOf(MESSAGES.ru, await reportOn(rig.app.db, runs)));
    expect([page.includes("&lt;script&gt;"), page.includes("<script"), page.includes("<img")]).toEqual([
      true,
      false,
      true,
    ]);
  });

  it("killed midway on the command line, pays again only for the calls that were in flight", async () => {
    const path = await scratchPath("mine.jsonl");
    const rows = Array.from({ length: 12 }, (_, id) =>
      JSON.stringify({ id, rating: 5, text: `Хорошо ${id}`, required: ["@thanks"] }),
    );
    await writeFile(path, rows.join("\n"));
    rig.models.script = () => (rig.models.calls.length > 5 ? new Promise(() => {}) : undefined);
    const { env } = rig;
    const killed = spawnOtklik(["eval", "run", "aliceai-llm", "--set", path], {
      env: { ...env, MODEL_TIMEOUT_SECONDS: "5" },
    });
    await expect.poll(() => rig.models.calls.length).toBe(7);
    killed.child.kill("SIGKILL");
    const [, run] = /Estimate: .*\nRun (\d+)/.exec((await killed.ended).stderr);

    rig.models.script = () => undefined;
    await rig.pass(60);
    for (const slot of ["yandex:0", "yandex:1", "yandex:trials:0", "yandex:trials:1"])
      await rig.app.counters.clear(`slot:${slot}`);
    const resumed = await otklik(["eval", "resume", run, "--json"], { env });
    expect(resumed.status).toBe(0);
    expect(JSON.parse(resumed.stdout)).toMatchObject({
      simulated: true,
      set: { name: "mine" },
      runs: [{ answered: 12 }],
    });
    expect([rig.models.calls.length, new Set(prompts()).size]).toEqual([14, 12]);
  });
});
