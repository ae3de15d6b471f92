import { once } from "node:events";
import { request } from "node:http";
import { eq } from "drizzle-orm";
import { memoize } from "es-toolkit";
import { afterAll, describe, expect, it, vi } from "vitest";
import { feedsAreServed } from "../../src/app/operations/monitoring/standing.ts";
import { followTotals } from "../../src/app/operations/monitoring/totals.ts";
import { Vault } from "../../src/app/vault.ts";
import { inSeconds } from "../../src/db/database.ts";
import { modelCalls } from "../../src/db/schema/models.ts";
import { feeds, shops } from "../../src/db/schema/shops.ts";
import { createLogger } from "../../src/service/logger.ts";
import { startService } from "../../src/service/service.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { jsonLines } from "../support/command.ts";
import { useRig } from "../support/rig.ts";
import { onServers } from "../support/store.ts";

const PASSWORD = "пароль: длинный и свой";
const TOKEN = "token-for-the-metrics";
const WEBHOOK = {
  TELEGRAM_WEBHOOK_URL: "https://bot.example.com/hook",
  TELEGRAM_WEBHOOK_SECRET: "secret-of-the-webhook",
};

const rig = useRig({ env: { HTTP_PORT: "0", DASHBOARD_PASSWORD: PASSWORD } });

const port = () => jsonLines(rig.log).findLast((line) => line.port).port;
const ask = (path, options) => fetch(`http://127.0.0.1:${port()}${path}`, options);
const status = async (path, options) => (await ask(path, options)).status;
const failing = async () =>
  Object.entries((await (await ask("/readyz")).json()).checks).flatMap(([name, ok]) => (ok ? [] : name));

/** For headers that `fetch` would not send. */
async function bare(path, options) {
  const sent = request({ host: "127.0.0.1", port: port(), path, ...options }).end();
  const [response] = await once(sent, "response");
  return response.resume();
}

async function scrape() {
  const lines = (await (await ask("/metrics")).text()).match(/^otklik_.*/gm);
  return Object.fromEntries(
    lines.map((line) => line.match(/^otklik_(.*) (.*)$/)).map(([, name, value]) => [name, +value]),
  );
}

/** Makes time pass on the clock that the loops go by. */
const clock = { ahead: 0, now: performance.now.bind(performance) };
function skip(seconds) {
  clock.ahead += seconds * 1000;
  clock.spy ??= vi.spyOn(performance, "now").mockImplementation(() => clock.now() + clock.ahead);
}
afterAll(() => clock.spy?.mockRestore());

describe("metrics", () => {
  it("count outcomes, gate hits, fallbacks and cost, tell the oldest item's age, and name nobody", async () => {
    const down = { status: 500 };
    rig.models.script = ({ provider, task }) => (provider === "yandex" && task === "classify" ? down : undefined);
    const shop = await rig.openShop("auto");
    await rig.reaches(shop.addReview({ rating: 5, text: "Отличная кружка" }), "published");
    await rig.reaches(shop.addReview({ rating: 1, text: "Подам на вас в суд" }), "awaiting_approval");
    await rig.pass(600);

    const calls = await rig.app.db.select().from(modelCalls);
    const figures = await scrape();
    expect(figures).toMatchObject({
      'outcomes_total{outcome="published"}': 1,
      'outcomes_total{outcome="dismissed"}': 0,
      'sends_total{outcome="accepted"}': 1,
      'drafts_total{next="awaiting_approval"}': 1,
      'gate_hits_total{reason="legal"}': 1,
      'model_fallbacks_total{task="classify"}': 2,
      'unfinished_items{state="awaiting_approval"}': 1,
      'oldest_unfinished_seconds{state="approved"}': 0,
      'feeds{status="ok"}': 2,
    });
    expect(figures['oldest_unfinished_seconds{state="awaiting_approval"}']).toBeGreaterThan(600);
    const sum = (numbers) => numbers.reduce((one, other) => one + other);
    const costs = Object.entries(figures).flatMap(([name, value]) => (name.startsWith("model_cost") ? value : []));
    expect(sum(costs)).toBeGreaterThan(0);
    expect(sum(costs)).toBeCloseTo(sum(calls.map((call) => call.costNanoroubles)) / 1e9, 9);
    expect(await (await ask("/metrics")).text()).not.toMatch(/[а-я]/i);

    await rig.app.db.delete(shops);
    expect(await scrape()).toMatchObject({
      'outcomes_total{outcome="published"}': 1,
      'unfinished_items{state="awaiting_approval"}': 0,
    });
  });

  it("count another process's call once it ends, and only once however long it stays in the ledger", async () => {
    const { db } = rig.app;
    const totals = await followTotals(db);
    const calls = async () =>
      (await totals())
        .filter(({ name }) => name === "calls")
        .map(({ labels, value }) => `${labels.outcome} ${value}`)
        .sort();
    const call = { purpose: "probes", task: "probe", model: "own:other", promptHash: "" };
    const [slow] = await db
      .insert(modelCalls)
      .values([call, call, { ...call, outcome: "ok" }])
      .returning();
    expect(await calls()).toEqual(["ok 1"]);
    await db.update(modelCalls).set({ outcome: "ok" }).where(eq(modelCalls.id, slow.id));
    expect(await calls()).toEqual(["ok 2"]);
    await rig.pass(3600);
    expect(await calls()).toEqual(["abandoned 1", "ok 2"]);
    await db.insert(modelCalls).values({ ...call, outcome: "ok" });
    expect(await calls()).toEqual(["abandoned 1", "ok 3"]);
  });

  it("are not given through a proxy without a token", async () => {
    expect(await status("/metrics", { headers: { "x-forwarded-for": "127.0.0.1" } })).toBe(403);
    expect((await bare("/metrics", { headers: { host: "bot.example.com" } })).statusCode).toBe(403);
  });
});

describe("the queue dashboard", () => {
  const as = (password, headers) => ({
    headers: { authorization: `Basic ${Buffer.from(`admin:${password}`).toString("base64")}`, ...headers },
  });

  it("shows the queues to whoever has the password, and lets nobody change them", async () => {
    for (const path of ["/queues", "/queues/", "/queues/api/queues", "/queues/static/images/logo.svg"]) {
      expect([await status(path), await status(path, as(PASSWORD))]).toEqual([401, 200]);
    }
    const { queues } = await (await ask("/queues/api/queues?activeQueue=draft", as(PASSWORD))).json();
    expect(queues).toContainEqual(expect.objectContaining({ name: "draft", readOnlyMode: true, hasWorkers: null }));
    expect(await status("/queues/api/queues/draft/pause", { method: "PUT", ...as(PASSWORD) })).toBe(405);
    expect(await status("/queues/api/queues", as(PASSWORD, { "sec-fetch-site": "cross-site" }))).toBe(403);
  });

  it("hears ten wrong passwords a minute, even at once, and then not even the right one", async () => {
    const answers = await Promise.all(Array.from({ length: 14 }, (_, n) => status("/queues", as(`wrong-${n}`))));
    expect(answers.sort()).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);
    expect(await status("/queues", as(PASSWORD))).toBe(429);
    expect(rig.log).not.toContain("wrong-");
  });
});

describe("health", () => {
  const probes = () => Promise.all(["/livez", "/healthz", "/readyz"].map((path) => status(path)));

  it("fails every probe while the Telegram loop is silent, and only readiness while Telegram is down", async () => {
    await expect.poll(probes).toEqual([200, 200, 200]);
    expect(await (await ask("/healthz")).json()).toEqual({ ok: true });
    // A poll has just begun, and will not be answered for 25 seconds.
    await rig.admin.say("/facts", "Знаний пока нет");
    await expect.poll(() => rig.telegram.calls.findLast(({ method }) => method === "getUpdates").status).toBe(0);
    skip(130);
    await expect.poll(failing).toEqual(["telegram"]);
    expect(await probes()).toEqual([503, 503, 503]);

    rig.telegram.fail({ method: "getUpdates", fault: "error", times: Infinity });
    await rig.admin.say("/facts", "Знаний пока нет");
    // The poll that brought the command counts as a success until it has ended.
    await expect
      .poll(() => rig.telegram.calls.some(({ method, status }) => method === "getUpdates" && status >= 500))
      .toBe(true);
    skip(130);
    await expect.poll(probes).toEqual([200, 200, 503]);
    rig.telegram.clearFaults();
    await rig.admin.say("/facts", "Знаний пока нет");
    await expect.poll(probes).toEqual([200, 200, 200]);
  });

  it("is not ready while its key opens no shop's token, and no worker starts with such a key", async () => {
    const shop = await rig.openShop("review");
    await rig.app.db.update(shops).set({ sealedToken: new Vault(Buffer.alloc(32)).seal(shop.token) });
    await expect.poll(failing).toEqual(["key"]);
    if (onServers) {
      const starting = startService(parseSettings(rig.env), "worker", createLogger("silent"));
      await expect(starting).rejects.toThrow("The encryption key opens no shop's token");
    }
    await rig.renewToken(shop);
    await expect.poll(failing).toEqual([]);
  });

  it("is not troubled by a shop's bad token, and is by polls that nobody makes", async () => {
    const shop = await rig.openShop("review");
    shop.renewToken();
    await expect.poll(async () => (await scrape())['feeds{status="failing"}']).toBe(2);
    await rig.pass(600);
    await expect.poll(failing).toEqual([]);

    // Workers see none of this transaction, and so cannot catch up.
    await rig.app.db.transaction(async (tx) => {
      await tx.update(feeds).set({ dueAt: inSeconds(-301) });
      expect(await feedsAreServed(tx)).toBe(false);
      await tx
        .update(feeds)
        .set({ polledAt: inSeconds(-10) })
        .where(eq(feeds.kind, "review"));
      expect(await feedsAreServed(tx)).toBe(true);
    });
  });
});

describe("the webhook", () => {
  const post = (body, secret = WEBHOOK.TELEGRAM_WEBHOOK_SECRET) =>
    status("/hook", { method: "POST", body, headers: secret ? { "x-telegram-bot-api-secret-token": secret } : {} });
  const since = ({ id }) =>
    rig.admin.messages().flatMap((message) => (message.id > id && message.fromBot ? message.text.slice(0, 9) : []));
  const [FACTS, GAPS] = ["/facts", "/gaps"];
  let first;
  let answers;

  // Not a hook, since only a test may poll.
  const switchOver = memoize(async () => {
    const facts = (await rig.admin.say(FACTS)).text.slice(0, 9);
    first = await rig.admin.say(GAPS);
    answers = [facts, first.text.slice(0, 9)];
    expect(new Set(answers).size).toBe(2);

    await rig.service.stop();
    rig.service = undefined;
    for (const text of [FACTS, GAPS, GAPS]) rig.admin.send(text);
    await rig.restart({ ...WEBHOOK, METRICS_TOKEN: TOKEN, DASHBOARD_PASSWORD: "" });
    Object.assign(rig.telegram.webhook, { port: port(), answersToLose: 2 });
  });

  it("takes over from polling with no update lost, doubled or out of order", async () => {
    await switchOver();
    const { deliveries } = rig.telegram.webhook;
    await expect.poll(() => deliveries.filter((one) => one.status === 200)).toHaveLength(3);
    expect(deliveries.length).toBeGreaterThanOrEqual(5);
    await expect.poll(() => since(first)).toEqual([0, 1, 1].map((n) => answers[n]));
    await expect.poll(failing).toEqual([]);
  });

  it("refuses a wrong secret, a large body and what is no update", async () => {
    await switchOver();
    const update = JSON.stringify({ update_id: 1 });
    expect([await post(update, "secret-of-the-webhooK"), await post(update, ""), await post(update)]).toEqual([
      401, 401, 200,
    ]);
    expect([await post("{"), await post('{"update_id":"1"}')]).toEqual([400, 400]);
    const headers = {
      "x-telegram-bot-api-secret-token": WEBHOOK.TELEGRAM_WEBHOOK_SECRET,
      "content-length": 2 ** 20 + 1,
    };
    expect(await bare("/hook", { method: "POST", headers })).toMatchObject({
      statusCode: 413,
      headers: { connection: "close" },
    });
    expect(rig.log).not.toContain(WEBHOOK.TELEGRAM_WEBHOOK_SECRET);
  });

  it("shares its port with no dashboard unless one is asked for, and with metrics that want their token", async () => {
    await switchOver();
    expect(await status("/queues")).toBe(404);
    expect(await status("/metrics")).toBe(401);
    expect(await status("/metrics", { headers: { authorization: `Bearer ${TOKEN}` } })).toBe(200);
  });

  it("hands back to polling what came while the bot was stopping", async () => {
    await switchOver();
    const stopped = rig.service.stop();
    rig.admin.send(FACTS);
    await stopped;
    rig.service = undefined;
    await rig.restart({ TELEGRAM_WEBHOOK_URL: "" });
    await rig.admin.say(GAPS, answers[1]);
    expect(since(first)).toEqual([0, 1, 1, 0, 1].map((n) => answers[n]));
  });
});
