import { eq } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { askerDataOf } from "../../src/app/analytics/analyst/asks.ts";
import { Measurement } from "../../src/app/analytics/metrics/measure.ts";
import { salesFeeds } from "../../src/db/schema/sales-feeds.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { addDays } from "../../src/domain/days.ts";
import { DEFAULT_DEFINITIONS } from "../../src/domain/metrics/choices.ts";
import { moscowDay } from "../../src/marketplaces/sales-rounds.ts";
import { resultText } from "../../src/wording/analyst-answers.ts";
import { MESSAGES } from "../../src/wording/messages.ts";
import { openAlerts } from "../support/feeds.ts";
import { useRig } from "../support/rig.ts";
import { importContent } from "../support/sales.ts";
import { daysAgo, unpaced } from "../support/sales-feeds.ts";
import { syncShop } from "../support/sales-sync.ts";

const rig = useRig({ telegram: false, marketplaces: [] });

const day = (ago) => moscowDay(daysAgo(ago));
const days = (from, to) => ({ from: day(from), to: day(to) });

async function open(marketplace, options?) {
  const shop = await rig.openShop("review", { marketplace, ...options });
  const [row] = await rig.app.db.select().from(shops).where(eq(shops.id, shop.id));
  const items = [{ productId: shop.addProduct({ title: "Чайник" }).id, paid: 100_000, quantity: 1 }];
  const app = { ...rig.app, counters: unpaced() };
  return {
    shop,
    row,
    sync: (feeds?) => syncShop(app, shop, feeds),
    sell: (ago) =>
      shop.orders.deliver(shop.orders.add({ orderedAt: daysAgo(ago), items, fulfilment: "seller" }), daysAgo(ago)),
    async measure(metric, { from, to }, against?) {
      const askerData = await askerDataOf(app.db, { workspaceId: row.workspaceId, personId: null });
      const plan = { metric, period: `${from}..${to}`, shops: [shop.name], against };
      return (await Measurement.of(askerData, plan)).result(DEFAULT_DEFINITIONS);
    },
  };
}

describe("days that only Wildberries' statistics cover", () => {
  it("are called preliminary, and not complete, until the finance report has them", async () => {
    const { sell, sync, measure } = await open("wildberries");
    sell(30);
    await sync(["orders", "sales"]);
    const early = await measure("revenue", days(35, 25));
    expect(early).toMatchObject({ value: 1000, completeUntil: null, preliminary: [days(35, 25)] });
    expect(resultText(MESSAGES.en, early, 5).join()).toMatch(/sales of .+ is preliminary/);
    expect(resultText(MESSAGES.ru, early, 5).join()).toMatch(/продаж за .+ предварительные/);
    expect((await measure("revenue", days(30, 26), "previous")).preliminary).toEqual([days(35, 26)]);

    await sync(["finance"]);
    expect(await measure("revenue", days(35, 25))).toMatchObject({ preliminary: [], notes: [] });
    const { completeUntil, preliminary } = await measure("revenue", days(35, 2));
    expect(preliminary).toEqual([{ from: addDays(completeUntil, 1), to: day(2) }]);
  });

  it("are made final by the cabinet's report, unless the finance feed has a row that can't be read", async () => {
    const { shop, row, sell, sync, measure } = await open("wildberries");
    await sync(["orders", "sales"]);
    const file = `Код номенклатуры;Тип документа;Обоснование для оплаты;Дата продажи;Кол-во;Srid\n1;Продажа;Продажа;${day(30)};1;a`;
    await importContent(rig.app, row, file, { period: days(35, 29) });
    expect(await measure("units", days(35, 25))).toMatchObject({ completeUntil: day(29), preliminary: [days(28, 25)] });

    sell(32);
    shop.reshape = (json) => json.replace('"Продажа"', '"Реализация"');
    await sync(["finance"]);
    expect((await measure("units", days(35, 25))).preliminary).toEqual([days(32, 32)]);
  });
});

it.each([
  ["yandex_market", {}, undefined],
  ["ozon", { rfbs: true }, ["returns", "rfbs_returns"]],
])(
  "on %s, an undecided request makes its day's returns preliminary, for 90 days at most",
  async (marketplace, options, feeds) => {
    const { shop, sell, sync, measure } = await open(marketplace, options);
    const [stuck, refused, asked] = [100, 12, 1].map((ago) =>
      shop.orders.takeBack(sell(ago + 5), { at: daysAgo(ago) }),
    );
    const waiting = shop.orders.takeBack(sell(15), { at: daysAgo(10) });
    for (const request of [stuck, asked, waiting]) shop.openReturns.set(request, "requested");
    shop.openReturns.set(refused, "refused");
    await sync(feeds);
    expect(await measure("returns", days(110, 3))).toMatchObject({
      completeUntil: day(11),
      preliminary: [days(10, 10)],
      notes: expect.arrayContaining([expect.objectContaining({ kind: "preliminary", source: "returns" })]),
    });
    expect(await openAlerts(rig.app, shop)).toEqual([]);
    const rows = await rig.app.db.select().from(salesFeeds).where(eq(salesFeeds.shopId, shop.id));
    expect(rows.filter(({ rereadAt }) => rereadAt)).toEqual([]);

    // Market's stand-in dates a request's last change by its making, so only a new one is listed again.
    shop.openReturns.delete(asked);
    await sync(feeds);
    expect(await measure("returns", days(1, 1))).toMatchObject({ components: { units_returned: 1 }, preliminary: [] });
  },
);
