import { eq } from "drizzle-orm";
import { afterEach, describe, expect, it, vi } from "vitest";
import { clockOf } from "../../src/app/shops/connect.ts";
import { salesLines } from "../../src/db/schema/sales.ts";
import { salesFeeds } from "../../src/db/schema/sales-feeds.ts";
import { MARKETPLACES } from "../../src/domain/marketplace.ts";
import { useRigWithoutWorkers } from "../support/by-hand.ts";
import { addItem, hoursAgo, pollNow } from "../support/feeds.ts";
import { unpaced } from "../support/sales-feeds.ts";
import { syncShop } from "../support/sales-sync.ts";

const rig = useRigWithoutWorkers();

const HOUR = 3600;
const SALES = { wildberries: "sales", ozon: "fbo", yandex_market: "orders" };

afterEach(() => {
  vi.useRealTimers();
  clockOf.cache.clear();
});

describe.each(MARKETPLACES)("on %s", (marketplace) => {
  async function open({ aheadHours = 0, backlog = "all" } = {}) {
    const stock = (shop) => {
      shop.clockLagMs = aheadHours * HOUR * 1000;
    };
    const shop = await rig.openShop("review", { marketplace, backlog, stock });
    const items = [{ productId: shop.addProduct({ title: "Чайник" }).id, paid: 100_000 }];
    const app = { ...rig.app, counters: unpaced() };
    return Object.assign(shop, {
      sell: (at) => shop.orders.deliver(shop.orders.add({ orderedAt: at, items }), at),
      sync: () => syncShop(app, shop, [SALES[marketplace]]),
      lines: () => rig.app.db.$count(salesLines, eq(salesLines.shopId, shop.id)),
    });
  }

  it("polling goes on at once after the clock is set back", async () => {
    const shop = await open();
    await pollNow(rig.app, shop);
    await rig.pass(-3 * HOUR);
    // Moderation lists a review under its earlier date.
    const items = [0, 48].map((hours) => addItem(shop, "review", { createdAt: hoursAgo(hours) }));
    await pollNow(rig.app, shop);
    for (const item of items) expect(await rig.replyTo(item)).toMatchObject({ state: "received" });
  });

  it("a shop that is connected while the clock runs ahead answers what comes next, and leaves its backlog", async () => {
    const shop = await open({ aheadHours: 3, backlog: "none" });
    const [old, fresh] = [3.1, 2.99].map((hours) => addItem(shop, "review", { createdAt: hoursAgo(hours) }));
    for (const _ of [1, 2]) await pollNow(rig.app, shop);
    expect([await rig.replyTo(old), (await rig.replyTo(fresh))?.state]).toEqual([undefined, "received"]);
  });

  it("sales cover no hour that is still to come there, and lose none once the clock is corrected", async () => {
    const shop = await open({ aheadHours: 3 });
    clockOf.cache.clear();
    shop.sell(hoursAgo(5));
    await shop.sync();
    const feeds = await rig.app.db.select().from(salesFeeds).where(eq(salesFeeds.shopId, shop.id));
    const [[, coveredTo]] = feeds.flatMap(({ covered }) => covered);
    expect(coveredTo).toBeLessThan(+hoursAgo(3));

    // Statistics lag, so a sale can show up with a time before the last round.
    for (const hours of [3.5, 2.5]) shop.sell(hoursAgo(hours));
    shop.clockLagMs = 0;
    await shop.sync();
    expect(await shop.lines()).toBe(3);
  });

  it("sales go on after the clock is set back behind the marketplace's", async () => {
    const shop = await open();
    await shop.sync();
    vi.useFakeTimers({ toFake: ["Date"], now: hoursAgo(3), shouldAdvanceTime: true });
    shop.sell(hoursAgo(-3));
    await shop.sync();
    vi.useRealTimers();
    await shop.sync();
    expect(await shop.lines()).toBe(1);
  });
});
