import { expect, it, onTestFinished } from "vitest";
import { passOn, startProxy } from "../../bench/support/proxy.ts";
import { replies } from "../../src/db/schema/replies.ts";
import { startWildberries } from "../../src/sandbox/marketplaces/wildberries/server.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { otklik, spawnOtklik } from "../support/command.ts";
import { freshStore, onServers } from "../support/store.ts";

const REVIEWS = 5;
const FATAL_WRITE = 3;

it.skipIf(onServers)(
  "kill -9 on the embedded store, with a write landed but unanswered, doubles and loses nothing",
  { timeout: 150_000 },
  async () => {
    const wildberries = await startWildberries();
    onTestFinished(() => wildberries.close());
    const shop = wildberries.openShop({ callsPerSecond: 1000 });
    const items = Array.from({ length: REVIEWS }, () => shop.addReview({ rating: 5 }));

    let service;
    let writes = 0;
    const proxy = await startProxy(wildberries.url, async (call) => {
      if (!call.url.pathname.endsWith("/answer") || ++writes !== FATAL_WRITE) return passOn(call);
      // Reads will not show this reply, so only the stored attempt can prevent a second send.
      shop.readLagMs = Number.POSITIVE_INFINITY;
      await call.forward();
      service.child.kill("SIGKILL");
    });
    onTestFinished(() => proxy.close());

    const env = { ...(await freshStore()), WILDBERRIES_API_URL: proxy.url, POLL_INTERVAL_SECONDS: "1" };
    const flags = ["--name", "Дом", "--marketplace", "wildberries", "--mode", "auto", "--backlog", "all"];
    expect(await otklik(["shop", "add", ...flags], { env, input: `${shop.token}\n` })).toMatchObject({ status: 0 });

    service = spawnOtklik(["start"], { env });
    onTestFinished(async () => {
      service.child.kill("SIGKILL");
      await service.ended;
    });
    await expect.poll(() => service.child.signalCode, { timeout: 60_000 }).toBe("SIGKILL");
    expect(shop.writes).toHaveLength(FATAL_WRITE);

    service = spawnOtklik(["start"], { env });
    await expect.poll(() => service.stderr).toContain('"started"');
    const guest = await openRuntime(parseSettings(env), createLogger("silent"));
    onTestFinished(() => guest.close());
    const states = async () => (await guest.app.db.select().from(replies)).map(({ state }) => state);
    // The dead worker's lease has to run out first.
    await expect.poll(states, { timeout: 60_000, interval: 250 }).toContain("unknown");

    shop.readLagMs = 0;
    await expect.poll(states, { timeout: 60_000 }).toEqual(items.map(() => "published"));
    expect(shop.writes.map(({ itemId }) => itemId).sort()).toEqual(items.map(({ id }) => id).sort());
  },
);
