import { and, eq } from "drizzle-orm";
import { range } from "es-toolkit";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { addShop } from "../../src/app/onboarding/manage-shops.ts";
import { pollFeed } from "../../src/app/replies/polling/poll-feed.ts";
import { applyEvent } from "../../src/db/queries/apply-event.ts";
import { dueDrafts } from "../../src/db/queries/due-work.ts";
import { replies } from "../../src/db/schema/replies.ts";
import { feeds, shops } from "../../src/db/schema/shops.ts";
import { DAY, HOUR } from "../../src/domain/time.ts";
import { startWildberries } from "../../src/sandbox/marketplaces/wildberries/server.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { freshStore } from "../support/store.ts";
import { passTime } from "../support/time.ts";

// No worker runs here, so a backlog stays as its poll left it.
let wildberries;
let runtime;
let db;
beforeAll(async () => {
  wildberries = await startWildberries();
  const settings = parseSettings({ ...(await freshStore()), WILDBERRIES_API_URL: wildberries.url });
  runtime = await openRuntime(settings, createLogger("silent"));
  db = runtime.app.db;
});
afterAll(() => Promise.all([runtime.close(), wildberries.close()]));
afterEach(() => db.delete(shops));

const stored = async ({ id }) => (await db.select().from(replies).where(eq(replies.externalId, id)))[0];

async function shopWithBacklog(size) {
  const shop = wildberries.openShop({ name: "Лавка", callsPerSecond: 1000 });
  const old = (at) => ({ rating: 5, text: "Хорошо", createdAt: new Date(Date.now() - (DAY + at) * 1000) });
  const backlog = range(size).map((at) => shop.addReview(old(at)));
  const settings = { name: "Лавка", marketplace: "wildberries", mode: "auto", backlog: "all" };
  const { id } = await addShop(runtime.app, OPERATOR, { ...settings, credentials: { token: shop.token } });
  const [feed] = await db
    .select()
    .from(feeds)
    .where(and(eq(feeds.shopId, id), eq(feeds.kind, "review")));

  /** Returns how many calls the poll made. */
  async function pollAfter(seconds) {
    await passTime(db, seconds);
    shop.calls.length = 0;
    await pollFeed(runtime.app, feed.id);
    return shop.calls.length;
  }
  await pollAfter(0);
  return { shop, backlog, pollAfter };
}

async function hold(item) {
  const drafting = await applyEvent(db, await stored(item), { type: "drafting_started" });
  const revision = { text: null, flags: [], source: "model", model: null, basis: {} };
  await applyEvent(db, drafting, { type: "drafted", next: "awaiting_approval" }, { revision });
}

it("drafts a shop's new reviews in their order, ahead of its backlog", async () => {
  const { shop, backlog, pollAfter } = await shopWithBacklog(20);
  const news = [];
  for (const text of ["Сломался", "Не включается"]) {
    news.push(shop.addReview({ rating: 1, text }));
    await pollAfter(200);
  }
  const expected = await Promise.all([...news, backlog[0]].map(stored));
  expect((await dueDrafts(db)).slice(0, 3).map(({ id }) => id)).toEqual(expected.map(({ id }) => id));
});

it("lists a long backlog again only hourly, and meanwhile finds what is new with one call", async () => {
  const { shop, backlog, pollAfter } = await shopWithBacklog(1200);
  const [waiting, deleted] = backlog;
  for (const item of [waiting, deleted]) await hold(item);
  shop.deleteItem(deleted.id);
  const fresh = shop.addReview({ rating: 1, text: "Сломался" });

  expect(await pollAfter(200)).toBe(1);
  expect(await stored(fresh)).toMatchObject({ state: "received" });

  await pollAfter(HOUR);
  expect(await stored(deleted)).toMatchObject({ state: "withdrawn" });
  expect(await stored(waiting)).toMatchObject({ state: "awaiting_approval", lookedUpAt: null });
});

it("sees at the next poll that an old review is gone, when the line is short", async () => {
  const { shop, backlog, pollAfter } = await shopWithBacklog(20);
  await hold(backlog[0]);
  shop.deleteItem(backlog[0].id);
  await pollAfter(200);
  expect(await stored(backlog[0])).toMatchObject({ state: "withdrawn" });
});
