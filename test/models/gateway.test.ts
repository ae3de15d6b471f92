import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";
import { createCounters } from "../../src/db/counters.ts";
import { callable } from "../../src/domain/models/catalogue.ts";
import { costOf } from "../../src/domain/models/cost.ts";
import { classifyPrompt } from "../../src/domain/prompts/classify.ts";
import { replyPrompt } from "../../src/domain/prompts/reply.ts";
import { startModels } from "../../src/sandbox/models/server.ts";
import { createGateway } from "../../src/service/gateway.ts";
import { createLogger } from "../../src/service/logger.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { review } from "../support/messages.ts";

const FLASH = "yandex:aliceai-llm-flash";
const ULTRA = "cloudru:ai-sage/GigaChat3.5-432B-A28B";
const message = review({ rating: 5, text: "Хорошая вещь" });
const REPLY = replyPrompt({ message, greetingName: null, facts: [], classification: null });

let models;
let ledger;
beforeAll(async () => {
  models = await startModels();
});
afterAll(() => models.close());
beforeEach(() => {
  models.script = () => undefined;
  models.calls.length = 0;
  ledger = [];
});

function router(
  env = models.vendorSettings,
  counters = createCounters(),
  chainsOf = (gateway) => gateway.chains(),
  options = {},
) {
  const gateway = createGateway(parseSettings(env), createLogger("silent"), counters);
  return gateway.router(
    chainsOf(gateway),
    {
      recall: () => undefined,
      async open(call) {
        const row = { ...call, outcome: "started" };
        ledger.push(row);
        return async (result) => Object.assign(row, result);
      },
    },
    options,
  );
}

const primaryGives = (answer) => {
  models.script = ({ provider }) => (provider === "yandex" ? answer : undefined);
};
const outcomes = () => ledger.map(({ outcome }) => outcome);

describe("the fallback answers when the primary gives", () => {
  it.each([
    ["a canned refusal", { text: "Я не могу обсуждать эту тему. Давайте поговорим о чём-нибудь ещё." }, ["refusal"]],
    ["a filtered answer", { text: "Спасибо!", finishReason: "content_filter" }, ["refusal"]],
    ["a blacklisted answer", { text: "Спасибо!", finishReason: "blacklist" }, ["refusal"]],
    ["nothing", { text: "  " }, ["empty"]],
    ["only its reasoning", { text: "<think>Надо поблагодарить</think>" }, ["empty"]],
    ["a cut-off answer", { text: "Спасибо за", finishReason: "length" }, ["cut_off"]],
    ["the no-data marker for a review", { text: "НЕДОСТАТОЧНО_ДАННЫХ" }, ["malformed"]],
    ["an error inside 200", { status: 200, body: '{"error":{"code":502}}' }, ["server_error", "server_error"]],
    ["a proxy's page", { status: 200, body: "<html>" }, ["server_error", "server_error"]],
    ["503", { status: 503 }, ["server_error", "server_error"]],
    ["429", { status: 429 }, ["throttled", "throttled"]],
    ["429 with a long wait", { status: 429, headers: { "retry-after": "90" } }, ["throttled"]],
    ["401", { status: 401 }, ["unauthorized"]],
    ["402", { status: 402, body: "Not enough money" }, ["no_money"]],
    ["a retired model's 400", { status: 400, body: '{"error":{"message":"Failed to get model"}}' }, ["unknown_model"]],
    ["422", { status: 422 }, ["bad_request"]],
  ])("%s", async (_, answer, failures) => {
    primaryGives(answer);
    expect(await router()(REPLY)).toMatchObject({ ok: true, model: ULTRA });
    expect(outcomes()).toEqual([...failures, "ok"]);
  });

  it("broken JSON, which is billed all the same", async () => {
    primaryGives({ text: '{"sentiment": "posi' });
    expect(await router()(classifyPrompt(message))).toMatchObject({ model: ULTRA, answer: { sentiment: "positive" } });
    expect(ledger[0]).toMatchObject({ model: FLASH, outcome: "malformed" });
    expect(ledger[0].cost).toBeGreaterThan(0);
  });

  it("no answer in time, and the call is in the ledger before it ends", async () => {
    primaryGives(new Promise(() => {}));
    const routed = router({ ...models.vendorSettings, MODEL_TIMEOUT_SECONDS: "1" })(REPLY);
    await expect.poll(outcomes).toEqual(["started"]);
    expect(await routed).toMatchObject({ model: ULTRA });
    expect(outcomes()).toEqual(["timeout", "timeout", "ok"]);
  });
});

it("tells an outage from answers that are no good, and from having no model", async () => {
  models.script = () => ({ status: 500 });
  expect(await router()(REPLY)).toEqual({ ok: false, cause: "outage" });
  models.script = () => ({ text: "" });
  expect(await router()(REPLY)).toEqual({ ok: false, cause: "unusable" });
  expect(await router({})(REPLY)).toEqual({ ok: false, cause: "no_model" });
});

it("stops calling a model after five failures, in every worker", async () => {
  primaryGives({ status: 500 });
  const counters = createCounters();
  for (let call = 0; call < 6; call++) await router(models.vendorSettings, counters)(REPLY);
  expect(ledger.filter(({ model }) => model === FLASH)).toHaveLength(5);
  expect(ledger.filter(({ outcome }) => outcome === "ok")).toHaveLength(6);
});

it("keeps two workers together within a provider's concurrency", async () => {
  const env = { LLM_BASE_URL: models.ownUrl, LLM_MODEL: "local", LLM_CONCURRENCY: "3" };
  const counters = createCounters();
  const workers = [router(env, counters), router(env, counters)];
  const held = [];
  models.script = () => new Promise((release) => held.push(release));
  const calls = Array.from({ length: 12 }, (_, index) => workers[index % 2](REPLY));
  for (let round = 0; round < 4; round++) {
    await expect.poll(() => held.length).toBeGreaterThanOrEqual(3);
    for (const release of held.splice(0)) release();
  }
  expect((await Promise.all(calls)).map(({ model }) => model)).toEqual(Array(12).fill("own:local"));
  expect(models.peak.own).toBe(3);
});

it("gives the next slot to a new review, ahead of another worker's backlog", async () => {
  const env = { LLM_BASE_URL: models.ownUrl, LLM_MODEL: "local", LLM_CONCURRENCY: "1" };
  const counters = createCounters();
  const backlog = router(env, counters, undefined, { background: true });
  const held = [];
  models.script = () => (models.calls.length === 1 ? new Promise((release) => held.push(release)) : undefined);
  const calls = Array.from({ length: 4 }, () => backlog(REPLY));
  await expect.poll(() => held.length).toBe(1);
  calls.push(router(env, counters)(classifyPrompt(message)));
  await expect.poll(async () => (await counters.get("slot:own:wanted")).count).toBeGreaterThan(0);
  held[0]();
  await Promise.all(calls);
  expect(models.calls.map(({ task }) => task)).toEqual(["reply", "classify", "reply", "reply", "reply"]);
});

it("leaves out a provider with no key, and turns Yandex's logging off", async () => {
  const { CLOUDRU_API_KEY, CLOUDRU_API_URL } = models.vendorSettings;
  const own = { LLM_BASE_URL: models.ownUrl, LLM_MODEL: "local" };
  expect(await router({ CLOUDRU_API_KEY, CLOUDRU_API_URL, ...own })(REPLY)).toMatchObject({ model: ULTRA });
  expect(await router()(REPLY)).toMatchObject({ model: FLASH });
  expect(models.calls.at(-1).headers["x-data-logging-enabled"]).toBe("false");
});

describe("Yandex's native API", () => {
  const through = (options, counters) =>
    router(models.vendorSettings, counters, ({ known }) => {
      const model = callable({ ...known.find(({ name }) => name === "yandexgpt-5.1"), options });
      return { reply: [model], classify: [model] };
    });

  it("answers with a schema, the model's options and counts that come as strings", async () => {
    const routed = await through({ api: "native", reasoningOff: true, outputCap: 900 })(classifyPrompt(message));
    expect(routed).toMatchObject({ ok: true, answer: { sentiment: "positive" } });
    expect(models.calls).toMatchObject([
      { api: "native", reasoningOff: true, maxTokens: 900, headers: { "x-data-logging-enabled": "false" } },
    ]);
    const [{ usage, cost }] = ledger;
    expect(usage.inputTokens).toBeGreaterThan(100);
    expect(cost).toBe((usage.inputTokens + usage.outputTokens) * 800_000);
  });

  it.each([
    ["length", "cut_off"],
    ["content_filter", "refusal"],
  ])("takes an answer that ended by %s for none", async (finishReason, outcome) => {
    primaryGives({ text: "Спасибо за", finishReason });
    expect(await through({ api: "native" })(REPLY)).toEqual({ ok: false, cause: "unusable" });
    expect(outcomes()).toEqual([outcome]);
  });

  it("polls an operation through a failed poll, and submits again only one that failed", async () => {
    models.polls.push(503, "error");
    expect(await through({ api: "async" })(REPLY)).toMatchObject({ ok: true });
    expect(outcomes()).toEqual(["server_error", "ok"]);
    expect(models.calls.map(({ api }) => api)).toEqual(["async", "async"]);
  });

  it("drops to synchronous calls, in every worker, for an hour after a 404", async () => {
    models.script = ({ api }) => (api === "async" ? { status: 404 } : undefined);
    const counters = createCounters();
    for (const _ of [1, 2]) expect(await through({ api: "async" }, counters)(REPLY)).toMatchObject({ ok: true });
    expect((await counters.get("yandex:sync-only")).msLeft / 60_000).toBeCloseTo(60, 0);
    await counters.clear("yandex:sync-only");
    await through({ api: "async" }, counters)(REPLY);
    expect(models.calls.map(({ api }) => api)).toEqual(["async", "native", "native", "async", "native"]);
  });
});

it("prices cached tokens apart, exactly", () => {
  const usage = { inputTokens: 1000, cachedTokens: 400, outputTokens: 100 };
  expect(costOf(usage, { input: 0.1, cachedInput: 0.025, output: 0.2 })).toBe(90_000_000);
  expect(costOf(usage, { input: 0.09622, output: 0.2886 })).toBe(125_080_000);
});
