import { afterAll, expect, it } from "vitest";
import { callable } from "../../src/domain/models/catalogue.ts";
import { fromRoubles } from "../../src/domain/models/cost.ts";
import { DEFAULT_ROUTES } from "../../src/domain/models/routing.ts";
import { startModels } from "../../src/sandbox/models/server.ts";
import { createGateway } from "../../src/service/gateway.ts";
import { createLogger } from "../../src/service/logger.ts";
import { parseSettings } from "../../src/service/settings.ts";

const models = await startModels();
afterAll(() => models.close());
const { OPENROUTER_API_KEY: key, OPENROUTER_API_URL: url } = models.openrouterSettings;
const settings = parseSettings({ ...models.openrouterSettings, ROUBLES_PER_DOLLAR: "80" });
const gateway = createGateway(settings, createLogger("silent"));

const name = "sim-north/guide";
const model = { id: `openrouter:${name}`, provider: "openrouter", name, price: { input: 9, output: 9 }, api: "openai" };
const messages = [{ role: "user", content: "Что купить?" }];
const request = { task: "visibility", messages, maxTokens: 500, pin: { provider: "sim-north" } };
const ledger = { open: async () => async () => {} };

function answered(body, status = 200) {
  models.openrouter.script = () => ({ status, body: JSON.stringify(body) });
  return gateway.pinned(model, request, ledger);
}
const saying = (message, more) => ({
  model: name,
  provider: "Sim North",
  choices: [{ finish_reason: "stop", message }],
  usage: { prompt_tokens: 900, completion_tokens: 60, cost: 0.012 },
  ...more,
});
const partial = { message: { content: "В мага" }, finish_reason: "error" };

it("is no model for the workers, and can't be routed to or asked without a pin", () => {
  const entry = { ...model, foreign: false, options: {} };
  expect([gateway.hasModels, callable(entry)]).toEqual([false, undefined]);
  expect(gateway.chains({ ...DEFAULT_ROUTES, reply: [model.id] }, [entry]).reply).toEqual([]);
  expect(() => gateway.pinned(model, { ...request, pin: undefined }, ledger)).toThrow("not configured");
});

it("costs what it reports, keeps citations on their words, and keeps no key", async () => {
  const cite = (start_index, end_index) => ({
    type: "url_citation",
    url_citation: { url: "https://a.example", start_index, end_index },
  });
  const annotations = [cite(13, 16), cite(0, 0), cite(), cite(900, 903), { type: "file" }];
  const result = await answered(saying({ content: "\n\nВ магазине [1].", annotations }, { echo: key }));
  expect(result).toMatchObject({ outcome: "ok", text: "В магазине [1].", cost: fromRoubles(0.96) });
  expect(result.citations.map(({ start, end }) => [start, end])).toEqual([
    [11, 14],
    [0, 0],
    [null, null],
    [null, null],
  ]);
  expect(JSON.stringify(result)).not.toContain(key);
});

it.each([
  [{ error: { code: 429 } }, 200, { outcome: "throttled", noRetry: false }],
  [{ choices: [{ ...partial, error: { code: 502 } }] }, 200, { outcome: "server_error", text: "", begun: true }],
  [{ choices: [partial], usage: { prompt_tokens: null, cost: 0.01 } }, 200, { outcome: "server_error", cost: 8e8 }],
  [{ error: { code: 402 } }, 200, { outcome: "no_money" }],
  [{ error: { code: 403, metadata: { flagged_input: "Что" } } }, 403, { outcome: "refusal" }],
  [{ error: { code: 403 } }, 403, { outcome: "unauthorized" }],
  [{}, 501, { outcome: "server_error", noRetry: true }],
  [{ error: { code: 503, availability: { retryable: false } } }, 503, { noRetry: true }],
  [
    { error: { code: 404, availability: { retryable: true, retry_after: 2 } } },
    404,
    { outcome: "server_error", noRetry: false, retryAfterSeconds: 2 },
  ],
  [saying({ content: "Да" }, { provider: "Azure" }), 200, { outcome: "wrong_model" }],
  [saying({ content: "Да" }, { model: undefined }), 200, { outcome: "wrong_model" }],
  [
    saying({ content: "Да" }, { usage: { prompt_tokens: 9, completion_tokens: 9 } }),
    200,
    { usage: undefined, cost: 0 },
  ],
])("reads response %# as the provider means it", async (body, status, expected) => {
  expect(await answered(body, status)).toMatchObject(expected);
});

it("has a stand-in that rejects sampling parameters and unpinned requests", async () => {
  models.openrouter.script = () => undefined;
  const pinned = { model: name, messages, max_tokens: 50, provider: { only: ["sim-north"], allow_fallbacks: false } };
  const headers = { authorization: `Bearer ${key}` };
  const send = async (more) =>
    (await fetch(`${url}/chat/completions`, { method: "POST", headers, body: JSON.stringify({ ...pinned, ...more }) }))
      .status;
  const changes = [{}, { temperature: 0 }, { models: [name] }, { provider: { only: ["sim-north"] } }];
  expect(await Promise.all(changes.map(send))).toEqual([200, 400, 400, 400]);
});
