import { mkdir, mkdtemp, readdir, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { afterAll, beforeAll, beforeEach, expect, inject, it, onTestFinished } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { setOptions } from "../../src/app/models/manage-models.ts";
import { setRoute } from "../../src/app/models/switch-routes.ts";
import { TASKS } from "../../src/domain/models/routing.ts";
import { startModels } from "../../src/sandbox/models/server.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { jsonLines, otklik, spawnOtklik } from "../support/command.ts";
import { freshStore } from "../support/store.ts";

const DRAFT = ["draft", "rows.jsonl", "--json"];
const CHECK = ["check", "rows.jsonl", "--json", "--with-model"];

let models;
let cwd;
let own;
let env;
const open = () => openRuntime(parseSettings(env), createLogger("silent"), true);
const called = () => [...new Set(models.calls.splice(0).map(({ provider, maxTokens }) => `${provider} ${maxTokens}`))];

beforeAll(async () => {
  models = await startModels();
  cwd = await mkdtemp(join(inject("scratch"), "files-"));
  const row = (text) => JSON.stringify({ rating: 5, text, reply: "Спасибо за отзыв!" });
  await writeFile(join(cwd, "rows.jsonl"), ["Отличный чайник", "Хороший плед", "Удобная кружка"].map(row).join("\n"));
  await writeFile(join(cwd, "ratings.jsonl"), '{"rating":5}');
  own = { LLM_BASE_URL: models.ownUrl, LLM_MODEL: "local", LLM_INPUT_PRICE: "1" };
  env = { ...(await freshStore()), ...models.vendorSettings, ...own };
  const { app, close } = await open();
  for (const task of TASKS) await setRoute(app, OPERATOR, task, ["own:local"]);
  await setOptions(app, OPERATOR, "own:local", { outputCap: 777 });
  await close();
});
afterAll(() => models.close());
beforeEach(() => {
  Object.assign(models, { quirks: [], script: () => undefined });
  models.calls.length = 0;
});

it("draft follows a stopped store's routes and options, and lets go of it before the first row", async () => {
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  models.script = () => held;
  const run = spawnOtklik(DRAFT, { cwd, env: { ...env, MODEL_TIMEOUT_SECONDS: "100" } });
  await expect.poll(() => models.calls.length).toBeGreaterThan(0);
  await (await open()).close();
  release();
  expect(jsonLines((await run.ended).stdout)[0]).toMatchObject({ model: "own:local" });
  expect(called()).toEqual(["own 777"]);
});

it("check follows the routes of a running instance", async () => {
  onTestFinished((await open()).close);
  expect(await otklik(CHECK, { cwd, env })).toMatchObject({ status: 0 });
  expect(called()).toEqual(["own 777"]);
});

it("sends nothing to the default providers when the routed one is not configured", async () => {
  const without = { ...env, LLM_BASE_URL: "", LLM_MODEL: "" };
  const { stdout, stderr } = await otklik(DRAFT, { cwd, env: without });
  expect(jsonLines(stdout)[0].reasons).toEqual(["no_model"]);
  expect(stderr).toContain("No model serves classify");
  expect(called()).toEqual([]);
});

it("refuses a store that a newer release has migrated", async () => {
  const { app, close } = await open();
  const journal = sql`drizzle.__drizzle_migrations`;
  await app.db.execute(sql`insert into ${journal} (hash, created_at) values ('later', 9999999999999)`);
  onTestFinished(() => app.db.execute(sql`delete from ${journal} where hash = 'later'`).finally(close));
  expect(await otklik(DRAFT, { cwd, env })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("newer release"),
  });
  expect(called()).toEqual([]);
});

it("fails on a store that can't be read, unless no model is needed", async () => {
  const DATA_DIR = await mkdtemp(join(inject("scratch"), "damaged-"));
  await mkdir(join(DATA_DIR, "store"));
  await writeFile(join(DATA_DIR, "store", "stray"), "");
  const rude = createServer((socket) => socket.resetAndDestroy());
  await new Promise((listening) => rude.listen(0, "127.0.0.1", listening));
  onTestFinished(() => rude.close());
  const address = `user:hunter2@127.0.0.1:${rude.address().port}`;
  const servers = { DATABASE_URL: `postgres://${address}/otklik`, REDIS_URL: `redis://${address}` };

  for (const [args, store, cause] of [
    [DRAFT, { DATA_DIR }, /routes could not be read.*DATA_DIR.*not a database/],
    [CHECK, servers, /routes could not be read.*DATABASE_URL/],
  ]) {
    const run = await otklik(args, { cwd, env: { ...models.vendorSettings, ...store } });
    expect(run).toMatchObject({ status: 1, stdout: "", stderr: expect.stringMatching(cause) });
    expect(run.stderr).not.toContain("hunter2");
  }
  for (const args of [
    ["draft", "ratings.jsonl"],
    ["check", "rows.jsonl"],
  ])
    expect(await otklik(args, { cwd, env: { ...models.vendorSettings, DATA_DIR } })).toMatchObject({ status: 0 });
  expect(called()).toEqual([]);
});

it("with no store creates none, and tells each of a server's troubles once", async () => {
  models.quirks = ["reasons_to_limit", "refuses_json_schema", "no_usage"];
  const { status, stdout, stderr } = await otklik(DRAFT, { cwd, env: own });
  expect(status).toBe(0);
  expect(stderr.split("\n").filter((line) => line.includes("own:local"))).toEqual([
    expect.stringContaining("refuses `json_schema`"),
    expect.stringContaining("reports no usage"),
    expect.stringMatching(/on reasoning.*LLM_REASONING=off/),
  ]);
  expect(stderr).toContain("₽ (estimated).");
  expect(stdout).toContain('"cost_estimated":true');
  expect(await readdir(cwd)).not.toContain("data");
});
