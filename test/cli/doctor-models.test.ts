import { afterAll, beforeAll, beforeEach, expect, it } from "vitest";
import { TASKS } from "../../src/domain/models/routing.ts";
import { startModels } from "../../src/sandbox/models/server.ts";
import { checkModels } from "../../src/service/doctor/models.ts";
import { SAMPLE_PROMPTS } from "../../src/service/doctor/sample-prompts.ts";
import { checkSettings } from "../../src/service/doctor/settings.ts";
import { NOTHING_STORED } from "../../src/service/doctor/stores.ts";
import { tryModel } from "../../src/service/doctor/try-model.ts";
import { createGateway } from "../../src/service/gateway.ts";
import { createLogger } from "../../src/service/logger.ts";

let models;
beforeAll(async () => {
  models = await startModels();
});
afterAll(() => models.close());
beforeEach(() => {
  Object.assign(models, { quirks: [], script: () => undefined });
  models.calls.length = 0;
});

const usable = (env) =>
  checkSettings({ LLM_BASE_URL: models.ownUrl, LLM_MODEL: "local", LLM_INPUT_PRICE: "1", ...env });
const examine = (env, timeout) => checkModels(usable(env), NOTHING_STORED, timeout);
const says = (pattern) => expect.stringMatching(pattern);

it("sends each task's real prompt, and says what that cost and what it worked around", async () => {
  models.quirks = ["refuses_json_schema", "end_token", "no_usage"];
  expect(await examine()).toMatchObject([
    { status: "ok", subject: "own:local", detail: says(/refuses `json_schema`.*cost an estimated [1-9]/) },
  ]);
  expect(models.calls).toMatchObject(TASKS.map((task) => ({ task, instructions: SAMPLE_PROMPTS[task].instructions })));
});

it("tries a checker on the second reading of questions too", async () => {
  const routes = { ...NOTHING_STORED.routes, verify: ["yandex:aliceai-llm"] };
  const findings = await checkModels(usable(models.vendorSettings), { ...NOTHING_STORED, routes }, undefined);
  expect(findings.find(({ subject }) => subject === "yandex:aliceai-llm")).toMatchObject({
    status: "ok",
    detail: says(/for verify, second reading,/),
  });
});

it("names the one task that a model can't do", async () => {
  models.script = ({ task }) => (task === "verify" ? { text: "Всё в порядке." } : undefined);
  expect(await examine()).toMatchObject([
    { status: "broken", detail: says(/not the JSON.* Failed: verify\. Gave a usable/), fix: says(/LLM_MODEL/) },
  ]);
});

it("names the cure for a model that only reasons, and passes it once that is applied", async () => {
  models.quirks = ["reasons_to_limit"];
  expect(await examine()).toMatchObject([
    { status: "broken", detail: says(/on reasoning.*Failed: classify, reply/), fix: says(/LLM_REASONING=off/) },
  ]);
  expect(await examine({ LLM_REASONING: "off" })).toMatchObject([{ status: "ok" }]);
});

it("waits for a silent model as long as the workers would, and only once", async () => {
  models.script = () => new Promise(() => {});
  expect(await examine({ MODEL_TIMEOUT_SECONDS: "1" })).toMatchObject([
    { status: "broken", detail: says(/^No answer in 1 s.*Not tried: reply/), fix: says(/MODEL_TIMEOUT_SECONDS/) },
  ]);
  expect(models.calls).toHaveLength(1);
});

it("does not pass a model that answers too late for the workers", async () => {
  const gateway = createGateway(usable().settings, createLogger("silent"));
  const limits = { seconds: 60, workersSeconds: 0 };
  expect(await tryModel(gateway, gateway.chains().judge[0], ["judge"], limits)).toMatchObject([
    { status: "broken", fix: "Raise MODEL_TIMEOUT_SECONDS." },
  ]);
});
