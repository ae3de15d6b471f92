import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, readdir, readFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { afterAll, beforeAll, expect, inject, it, onTestFinished } from "vitest";
import { MARKETPLACES } from "../../src/domain/marketplace.ts";
import { DEFAULT_ROUTES, TASKS } from "../../src/domain/models/routing.ts";
import { examine } from "../../src/service/doctor/examine.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { jsonLines, otklik } from "../support/command.ts";
import { useRig } from "../support/rig.ts";
import { onServers } from "../support/store.ts";

const rig = useRig({ openrouter: true, marketplaces: [], env: { POLL_INTERVAL_SECONDS: "3600" } });
const STORE = onServers ? "postgres" : "embedded";
const PASSWORD = "hunter2-hunter2";
const FLASH = "model yandex:aliceai-llm-flash";
const PRO = "model cloudru:GigaChat/GigaChat-3-Pro";

const sockets = [];
/** Takes connections and never answers. */
const silent = createServer((socket) => sockets.push(socket.on("error", () => {})));
/** Drops every connection. */
const rude = createServer((socket) => socket.resetAndDestroy());
const at = (server) => `127.0.0.1:${server.address().port}`;
beforeAll(() => Promise.all([silent, rude].map((server) => once(server.listen(0, "127.0.0.1"), "listening"))));
afterAll(() => {
  for (const socket of sockets) socket.destroy();
  for (const server of [silent, rude]) server.close();
});

/** Each check's findings as one text, by its name. Fails on any secret in them. */
function byName(findings, secrets = []) {
  const keys = Object.entries(rig.env).flatMap(([name, value]) => (/_(KEY|TOKEN)$/.test(name) ? value : []));
  for (const secret of [PASSWORD, ...keys, ...secrets]) expect(JSON.stringify(findings)).not.toContain(secret);
  const named = {};
  for (const { check, subject, status, detail, fix } of findings) {
    const name = subject ? `${check} ${subject}` : check;
    named[name] = `${named[name] ?? ""}${status}: ${detail} ${fix ?? ""}\n`;
  }
  return named;
}

async function doctor(changes, seconds = 60) {
  const findings = [];
  for await (const finding of examine({ ...rig.env, ...changes }, seconds)) findings.push(finding);
  return byName(findings);
}

const says = (pattern) => expect.stringMatching(pattern);
const fine = says(/^ok: .*\n$/);

it("passes a sound installation, and leaves the running service's updates and quotas alone", async () => {
  const shops = [];
  for (const marketplace of MARKETPLACES) shops.push(await rig.openShop("review", { marketplace }));
  await expect.poll(() => rig.app.db.$count(sql`feeds`, sql`polled_at is null`)).toBe(0);
  for (const { calls } of [...shops, rig.telegram, rig.models]) calls.length = 0;

  const { status, stdout, stderr } = await otklik(["doctor", "--json", "--timeout", "60"], { env: rig.env });
  const tokens = shops.map(({ token }) => token);
  const found = byName(jsonLines(stdout), tokens);
  const names = ["settings", STORE, "key", "telegram", "webhook", FLASH, PRO, "model openrouter"];
  for (const name of [...names, ...shops.map((shop) => `shop ${shop.name}`)]) expect(found[name], name).toEqual(fine);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "Broken: 0, warnings: 0, skipped: 0.\n" });

  expect(shops.map(({ calls }) => calls.map(({ path }) => path).sort())).toEqual([
    ["/ping"],
    ["/v1/question/count", "/v1/roles", "/v2/review/count"],
    ["/v2/auth/token", "/v2/campaigns"],
  ]);
  expect(rig.models.calls.map(({ provider, model, task }) => `${task} ${provider}:${model}`).sort()).toEqual(
    TASKS.flatMap((task) => DEFAULT_ROUTES[task].map((model) => `${task} ${model}`)).sort(),
  );
  // The service's own long poll may have come round meanwhile.
  const asked = rig.telegram.calls.filter(({ payload }) => !payload.timeout);
  expect(asked.map(({ method }) => method).filter((method) => /^get|Webhook/.test(method))).toEqual([
    "getMe",
    "getWebhookInfo",
  ]);
});

it("names each of several faults, and still tries the rest", async () => {
  const sound = await rig.openShop("review");
  const revoked = await rig.openShop("review", { marketplace: "yandex_market" });
  const down = await rig.openShop("review", { marketplace: "ozon" });
  const expiring = await rig.openShop("review", { expiresAt: new Date(Date.now() + 3 * 86_400_000) });
  revoked.revokeToken();
  expect(
    await doctor({
      UNDO_SECONDS: "soon",
      TELEGRAM_BOT_TOKEN: `1:${PASSWORD}`,
      YANDEX_API_KEY: PASSWORD,
      OPENROUTER_API_KEY: PASSWORD,
      OZON_API_URL: `http://${at(rude)}`,
    }),
  ).toMatchObject({
    settings: says(/^broken: UNDO_SECONDS must be/),
    [STORE]: fine,
    telegram: says(/^broken: .*TELEGRAM_BOT_TOKEN/),
    [FLASH]: says(/^broken: .*YANDEX_API_KEY/),
    "model openrouter": says(/^broken: .*OPENROUTER_API_KEY/),
    [PRO]: fine,
    [`shop ${sound.name}`]: fine,
    [`shop ${revoked.name}`]: says(/^broken: .*otklik shop token/),
    [`shop ${down.name}`]: says(/^broken: .*OZON_API_URL/),
    [`shop ${expiring.name}`]: says(/^warning: The token expires on/),
  });
});

it("tries nothing with the default of a setting that is mistyped", async () => {
  const shop = await rig.openShop("review");
  const found = await doctor({ CLOUDRU_CONCURRENCY: "many", TELEGRAM_PROXY_URL: PASSWORD, REDIS_PREFIX: "a:b" });
  expect(found).toMatchObject({
    "model cloudru": says(/^skipped/),
    telegram: says(/^skipped/),
    shop: says(/^skipped/),
    [FLASH]: fine,
  });
  expect(Object.keys(found).filter((name) => [PRO, `shop ${shop.name}`].includes(name))).toEqual([]);
});

it("tells a wrong key from an earlier and a missing one, and generates none", async () => {
  const shop = await rig.openShop("review");
  expect(await doctor({ ENCRYPTION_KEY: randomBytes(32).toString("hex") })).toMatchObject({
    key: says(/^broken: ENCRYPTION_KEY does not open 1 of 1 tokens/),
    [`shop ${shop.name}`]: says(/^skipped/),
  });
  const PREVIOUS_ENCRYPTION_KEY = (await readFile(join(rig.env.DATA_DIR, "encryption.key"), "utf8")).trim();
  expect(await doctor({ ENCRYPTION_KEY: randomBytes(32).toString("hex"), PREVIOUS_ENCRYPTION_KEY })).toMatchObject({
    key: says(/^warning: .*earlier key/),
    [`shop ${shop.name}`]: fine,
  });
  const DATA_DIR = await mkdtemp(join(inject("scratch"), "empty-"));
  expect((await doctor({ DATA_DIR })).key).toMatch(onServers ? /^broken: .*encryption.key is missing/ : /^ok: .*none/);
  expect(await readdir(DATA_DIR)).toEqual([]);
});

it("reports a schema of another release, and migrates nothing", async () => {
  const { db } = rig.app;
  const ledger = sql`drizzle.__drizzle_migrations`;
  const [last] = await db.execute(sql`delete from ${ledger} where id = (select max(id) from ${ledger}) returning *`);
  const record = (hash, time) => db.execute(sql`insert into ${ledger} (hash, created_at) values (${hash}, ${time})`);
  onTestFinished(() => db.execute(sql`delete from ${ledger} where hash = 'later'`));
  expect((await doctor())[STORE]).toMatch(/^warning: .*older release/);
  await record(last.hash, last.created_at);
  await record("later", Number(last.created_at) + 1);
  expect((await doctor())[STORE]).toMatch(/^broken: .*newer release/);
});

it("notices a webhook that is expected and not set", async () => {
  const found = await doctor({
    TELEGRAM_WEBHOOK_URL: `http://${at(rude)}/hook`,
    TELEGRAM_WEBHOOK_SECRET: `${PASSWORD}-`,
  });
  expect(found.webhook).toMatch(/^warning: TELEGRAM_WEBHOOK_URL is set/);
});

it("gives up on servers that never answer, and exits with a failure", async () => {
  const address = `user:${PASSWORD}@${at(silent)}`;
  const env = {
    ...rig.env,
    DATABASE_URL: `postgres://${address}/otklik`,
    REDIS_URL: `redis://${address}`,
    TELEGRAM_PROXY_URL: `http://${address}`,
    CLOUDRU_API_URL: `http://${at(silent)}/v1`,
  };
  const { status, stdout, stderr } = await otklik(["doctor", "--timeout", "1"], { env });
  expect(status).toBe(1);
  for (const [name, setting] of [
    ["postgres", "DATABASE_URL"],
    ["redis", "REDIS_URL"],
    ["telegram", "TELEGRAM_PROXY_URL"],
    [PRO, "CLOUDRU_API_URL"],
  ]) {
    expect(stdout).toMatch(new RegExp(`^broken +${name}: No answer in 1 s.*\n +→ .*${setting}`, "m"));
  }
  expect(stdout + stderr).not.toContain(PASSWORD);
});

it.runIf(onServers)("says why Postgres and Redis refuse it", async () => {
  const [database, redis] = [new URL(rig.env.DATABASE_URL), new URL(rig.env.REDIS_URL)];
  database.pathname = "absent";
  Object.assign(redis, { username: "nobody", password: PASSWORD });
  expect(await doctor({ DATABASE_URL: database.href, REDIS_URL: redis.href })).toMatchObject({
    postgres: says(/^broken: The database does not exist/),
    redis: says(/^broken: The password/),
    telegram: fine,
  });
});

it.runIf(onServers)("refuses a Redis database that does not exist, as a start does", async () => {
  const REDIS_URL = new URL("/99", rig.env.REDIS_URL).href;
  expect((await doctor({ REDIS_URL })).redis).toMatch(/^broken: It has no database of that number/);
  const opening = openRuntime(parseSettings({ ...rig.env, REDIS_URL }), createLogger("silent"));
  await expect(opening).rejects.toThrow(/REDIS_URL: .*DB index/);
});

it.runIf(onServers)("says that a user who does not own the tables cannot read them", async () => {
  const url = new URL(rig.env.DATABASE_URL);
  url.username = `${rig.env.REDIS_PREFIX}_guest`;
  await rig.app.db.execute(sql.raw(`create role ${url.username} login password '${url.password}'`));
  onTestFinished(() => rig.app.db.execute(sql.raw(`drop role ${url.username}`)));
  expect((await doctor({ DATABASE_URL: url.href })).postgres).toMatch(/^broken: The user may not read/);
});
