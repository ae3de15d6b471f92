import { randomUUID } from "node:crypto";
import { Api } from "grammy";
import { Hono } from "hono";
import { Redis } from "ioredis";
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { Pace } from "../../src/bot/pacing.ts";
import { createCounters } from "../../src/db/counters.ts";
import { OzonApi } from "../../src/marketplaces/ozon/api.ts";
import { Breaker } from "../../src/models/breaker.ts";
import { listen } from "../../src/sandbox/listen.ts";
import { onServers } from "../support/store.ts";

const THREE_HOURS_MS = 3 * 3_600_000;
const WAITS = [
  [30, 300],
  [300, 30],
];

afterEach(() => vi.useRealTimers());

/** Holds the first calls until all have come, and answers them one after another, each once the last was heeded. */
async function refusingInTurn(waits, refuse) {
  const gates = [];
  const seen = { calls: 0 };
  const server = await listen(
    new Hono().all("*", async (c) => {
      const turn = seen.calls++;
      if (turn < waits.length) await new Promise((resolve) => gates.push(resolve));
      return refuse(c, waits[turn] ?? 1);
    }),
  );
  onTestFinished(server.close);
  async function overlap(call) {
    const pending = [];
    for (const turn of waits.keys()) {
      pending.push(call().catch(() => {}));
      await expect.poll(() => seen.calls).toBe(turn + 1);
    }
    for (const [turn, gate] of gates.entries()) {
      gate();
      await pending[turn];
    }
  }
  return { url: server.url, seen, overlap };
}

describe.each(onServers ? ["memory", "Redis"] : ["memory"])("in %s", (where) => {
  const prefix = randomUUID();
  let redis;
  beforeAll(async () => {
    if (where === "Redis") redis = new Redis(process.env.TEST_REDIS_URL, { lazyConnect: true });
    await redis?.connect();
  });
  afterAll(() => redis?.quit());

  /** Redis keeps each key's end by the wall clock, so to it that is every key gaining the time. */
  async function setClockBack() {
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - THREE_HOURS_MS });
    for (const key of (await redis?.keys(`${prefix}:*`)) ?? []) {
      await redis.pexpire(key, (await redis.pttl(key)) + THREE_HOURS_MS);
    }
  }

  it.each(WAITS)("a marketplace's waits of %i s and %i s hold every worker for the longer", async (...waits) => {
    const { url, seen, overlap } = await refusingInTurn(waits, (c, wait) =>
      c.json({}, 429, { "retry-after": `${wait}` }),
    );
    const counters = createCounters(redis, prefix);
    const connection = { token: "test-key", accountId: randomUUID(), origin: url, counters };
    const call = () => new OzonApi(connection).read("/v1/roles");
    await overlap(call);
    expect((await call().catch((error) => error)).waitSeconds).toBeGreaterThan(200);
    expect(seen.calls).toBe(2);
  });

  it.each(WAITS)("a model's pauses of %i s and %i s leave it alone for the longer", async (...waits) => {
    const counters = createCounters(redis, prefix);
    const model = randomUUID();
    for (const wait of waits) await new Breaker(counters).open(model, wait);
    expect((await counters.get(`breaker:${model}`)).msLeft).toBeGreaterThan(200_000);
  });

  it("a window keeps its count and its end while calls are added", async () => {
    const counters = createCounters(redis, prefix);
    await counters.add("window", 60);
    const { count, msLeft } = await counters.add("window", 600);
    expect([count, msLeft <= 60_000]).toEqual([2, true]);
    await counters.clear("window");
    expect(await counters.get("window")).toEqual({ count: 0, msLeft: 0 });
  });

  it("a clock that is set back stretches no window or hold, and ends none", async () => {
    const counters = createCounters(redis, prefix);
    await counters.add("second", 1);
    await counters.hold("minute", 60);
    await setClockBack();
    const { count, msLeft } = await counters.get("minute");
    expect([count, msLeft <= 60_000]).toEqual([1, true]);
    await expect.poll(() => counters.get("second")).toEqual({ count: 0, msLeft: 0 });
  });
});

it.each(WAITS)("Telegram's waits of %i s and %i s hold that chat's messages for the longer", async (...waits) => {
  const { url, seen, overlap } = await refusingInTurn(waits, (c, retry_after) =>
    c.json({ ok: false, error_code: 429, description: "Too Many Requests", parameters: { retry_after } }, 429),
  );
  const api = new Api("1:test", { apiRoot: url });
  api.config.use(new Pace(100).transformer);
  const send = () => api.sendMessage(7, "Привет");
  await overlap(send);
  expect((await send().catch((error) => error)).parameters.retry_after).toBeGreaterThan(200);
  expect(seen.calls).toBe(2);
});
