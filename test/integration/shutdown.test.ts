import { expect, it, onTestFinished } from "vitest";
import { passOn, startProxy } from "../../bench/support/proxy.ts";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { addShop } from "../../src/app/onboarding/manage-shops.ts";
import { modelCalls } from "../../src/db/schema/models.ts";
import { attempts, replies } from "../../src/db/schema/replies.ts";
import { startWildberries } from "../../src/sandbox/marketplaces/wildberries/server.ts";
import { startModels } from "../../src/sandbox/models/server.ts";
import { startTelegram } from "../../src/sandbox/telegram/server.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { jsonLines, spawnOtklik } from "../support/command.ts";
import { freshStore } from "../support/store.ts";

it("SIGTERM lets a send and a model call finish and be recorded, starts no others, and exits 0", async () => {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const [wildberries, models, telegram] = await Promise.all([startWildberries(), startModels(), startTelegram()]);
  let sends = 0;
  const proxy = await startProxy(wildberries.url, async (call) => {
    if (call.url.pathname.endsWith("/answer") && ++sends) await released;
    return passOn(call);
  });
  onTestFinished(() => Promise.all([wildberries, models, telegram, proxy].map((server) => server.close())));
  models.script = () => released;
  // Waiting for Telegram to come back must not hold up the stop.
  telegram.fail({ fault: "error", times: Infinity });

  const env = {
    ...(await freshStore()),
    WILDBERRIES_API_URL: proxy.url,
    LLM_BASE_URL: models.ownUrl,
    LLM_MODEL: "simulated",
    LLM_CONCURRENCY: "1",
    TELEGRAM_BOT_TOKEN: telegram.token,
    TELEGRAM_API_ROOT: telegram.url,
    SALES_SYNC: "off",
    HISTORY_SYNC: "off",
    CHATS_AND_CLAIMS: "off",
    HTTP_PORT: "0",
  };
  async function withStore(use) {
    const runtime = await openRuntime(parseSettings(env), createLogger("silent"));
    return use(runtime.app).finally(() => runtime.close());
  }
  const shop = wildberries.openShop({ callsPerSecond: 1000 });
  for (const text of ["", "", "Отличная кружка", "Хороший чайник"]) shop.addReview({ rating: 5, text });
  const credentials = { token: shop.token };

  const service = spawnOtklik(["start"], { env });
  onTestFinished(() => void service.child.kill("SIGKILL"));
  await expect.poll(() => service.stderr).toContain('"started"');
  await withStore((app) =>
    addShop(app, OPERATOR, { name: "Дом", marketplace: "wildberries", mode: "auto", backlog: "all", credentials }),
  );
  await expect.poll(() => [sends, models.calls.length]).toEqual([1, 1]);
  service.child.kill("SIGTERM");
  const { port } = jsonLines(service.stderr).find((line) => line.port);
  const probe = async (path) => (await fetch(`http://127.0.0.1:${port}${path}`)).json();
  await expect.poll(() => probe("/readyz")).toMatchObject({ ok: false, checks: { running: false } });
  expect(await probe("/healthz")).toEqual({ ok: true });

  release();
  expect(await service.ended).toMatchObject({ status: 0, stderr: expect.stringContaining('"stopped"') });
  expect(service.stderr).not.toMatch(/by force|"level":"error"/);
  expect([sends, shop.writes.length, models.calls.length]).toEqual([1, 1, 1]);
  await withStore(async ({ db }) => {
    expect(await db.select().from(attempts)).toMatchObject([{ outcome: "accepted" }]);
    expect(await db.select().from(modelCalls)).toMatchObject([{ outcome: "ok", answer: expect.any(String) }]);
    const left = await db.select().from(replies);
    expect(left.filter(({ state }) => state === "submitted")).toHaveLength(1);
    expect(left.filter(({ dueAt }) => dueAt === null)).toEqual([]);
  });
});
