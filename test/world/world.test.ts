import { parse } from "csv-parse/sync";
import { countBy, groupBy, sumBy, uniq, uniqBy } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { dayIn } from "../../src/domain/days.ts";
import { MARKETPLACES } from "../../src/domain/marketplace.ts";
import { DEFAULT_DEFINITIONS } from "../../src/domain/metrics/choices.ts";
import { TOPICS } from "../../src/domain/replies/classification.ts";
import { dayOf } from "../../src/world/calendar.ts";
import { truthOf } from "../../src/world/truth/truth.ts";
import { makeWorld } from "../../src/world/world.ts";

const textOf = (shop) => [...shop.csv()].join("");
const contentsOf = (world) => world.shops.map((shop) => [textOf(shop), shop.events().messages]);

describe("the world", () => {
  const world = makeWorld({ seed: 1, lines: 2000 });

  it("is the same for the same seed, in whatever order its shops are made", () => {
    const again = makeWorld({ seed: 1, lines: 2000 });
    again.shops.at(-1).events();
    expect(contentsOf(again)).toEqual(contentsOf(world));
    expect(textOf(makeWorld({ seed: 2, lines: 2000 }).shops[0])).not.toBe(textOf(world.shops[0]));
  });

  it("has the lines asked for, over two whole years, with one shop that opens late", () => {
    const sales = world.shops.flatMap((shop) => shop.events().sales);
    expect(sales.filter((sale) => !sale.secondPayment)).toHaveLength(2000);
    expect(uniq(sales.map((sale) => sale.product.category))).toHaveLength(8);
    expect(world).toMatchObject({ days: { from: "2024-12-01", to: "2026-11-30" }, today: "2026-12-01" });
    expect(countBy(world.shops, (shop) => shop.covers.from)).toEqual({ "2024-12-01": 23, "2025-09-01": 1 });
    expect(new Set(world.shops.map((shop) => shop.marketplace))).toEqual(new Set(MARKETPLACES));
    for (const { events, covers } of world.shops) {
      const days = Object.values(events()).flatMap((all) => all.map(({ at }) => dayOf(at)));
      expect(days.filter((day) => day < covers.from || day > covers.to)).toEqual([]);
    }
  });

  it("dates messages and their model calls as each shop's zone does", () => {
    for (const { events, timeZone } of world.shops) {
      for (const { at, writtenAt, calls } of events().messages.slice(0, 10)) {
        expect(Date.parse(`${writtenAt.toLocaleString("sv-SE", { timeZone })}Z`)).toBe(at * 1000);
        for (const { calledAt } of calls) expect(dayIn(timeZone, calledAt)).toBe(dayOf(at));
      }
    }
    const topics = world.shops.flatMap((shop) => shop.events().messages.flatMap((message) => message.topics));
    expect(new Set(topics)).toEqual(new Set(TOPICS));
  });

  it.each([
    [{ lastDay: "2026-11-29" }, "a month's last day"],
    [{ shops: 25 }, "shops"],
    [{ lines: 0 }, "lines"],
  ])("refuses %o", (options, complaint) => {
    expect(() => makeWorld({ seed: 1, lines: 10, ...options })).toThrow(complaint);
  });
});

describe.each([3, 24])("the dirt in 2,000 lines of %i shops", (shops) => {
  const world = makeWorld({ seed: 1, lines: 2000, shops });
  const rows = world.shops.flatMap((shop) => parse(textOf(shop), { columns: true }).map((row) => ({ ...row, shop })));

  const isReturn = (row) => row.kind === "return";
  const itemOf = (row) => `${row.shop.name} ${row.order_id} ${row.sku}`;
  const saleOf = new Map(rows.filter((row) => !isReturn(row)).map((row) => [itemOf(row), row]));
  const hasZone = (time) => /Z|\+/.test(time);
  const shifted = (time, hours) => new Date(Date.parse(time) + hours * 3_600_000).toISOString().slice(0, 10);

  const careful = {
    distinct: (all) => uniqBy(all, (row) => `${row.shop.name} ${row.line_id}`),
    payments: (all) => uniqBy(all, (row) => `${row.kind} ${itemOf(row)}`),
    counts: (row) => row.status === "sold",
    day: (time, { offset }) => (hasZone(time) ? shifted(time, offset) : time.slice(0, 10)),
    orderTime: (row) => row.ordered_at || saleOf.get(itemOf(row)).occurred_at,
    category: (row) => (row.category || saleOf.get(itemOf(row)).category).toLowerCase(),
    kopecks: (row) => Math.round(Number(row.amount.replace(/\s/g, "").replace(",", ".")) * 100),
  };

  /** Net revenue by day of order and by category, read from the CSV alone. */
  function read(slip = {}) {
    const { distinct, payments, counts, day, orderTime, category, kopecks } = { ...careful, ...slip };
    const lines = payments(distinct(rows)).filter(counts);
    const totals = (labelOf) =>
      Object.entries(groupBy(lines, labelOf)).map(([label, group]) => [
        label,
        sumBy(group, (row) => (isReturn(row) ? -kopecks(row) : kopecks(row))) / 100,
      ]);
    return Object.fromEntries([...totals((row) => day(orderTime(row), row.shop)), ...totals(category)]);
  }

  const truthWith = (change) =>
    Object.fromEntries(
      ["day", "category"]
        .flatMap((by) => {
          const definitions = { ...DEFAULT_DEFINITIONS, returnsBy: "order_date", ...change };
          return truthOf(world, { plan: { metric: "revenue", period: "all", by } }, definitions).rows;
        })
        .map(({ label, value }) => [label.toLowerCase(), value]),
    );
  const truth = truthWith({ duplicates: "drop" });
  const daysAfterSale = (row) =>
    (Date.parse(careful.day(row.occurred_at, row.shop)) - Date.parse(careful.day(careful.orderTime(row), row.shop))) /
    86_400_000;

  it("hides nothing from a careful reader", () => {
    expect(read()).toEqual(truth);
    expect(read({ payments: (all) => all })).toEqual(truthWith({ duplicates: "keep" }));
  });

  it("includes lines exported twice", () => {
    expect(read({ distinct: (all) => all, payments: (all) => all })).not.toEqual(truthWith({ duplicates: "keep" }));
  });

  it.each(
    Object.entries({
      "counts double payments": { payments: (all) => all },
      "loses guests": { counts: (row) => careful.counts(row) && (row.customer_id || !row.shop.hasCustomerIds) },
      "expects no return after 30 days": { counts: (row) => careful.counts(row) && daysAfterSale(row) <= 30 },
      "takes every return for a whole one": { kopecks: (row) => careful.kopecks(saleOf.get(itemOf(row))) },
      "takes a time with no zone for UTC": {
        day: (time, shop) => careful.day(hasZone(time) ? time : `${time}Z`, shop),
      },
      "takes a time's date as written": { day: (time) => time.slice(0, 10) },
      "needs a return's order time": { orderTime: (row) => row.ordered_at || row.occurred_at },
      "needs a return's category": { category: (row) => row.category.toLowerCase() },
      "counts cancelled orders": { counts: (row) => row.status !== "ordered" },
      "counts undelivered orders": { counts: (row) => row.status !== "cancelled" },
      "minds the case of a category": {
        category: (row) => (/^.[А-Я]/.test(row.category) ? row.category : careful.category(row)),
      },
      "knows one way to write an amount": { kopecks: (row) => Math.round(Number.parseFloat(row.amount) * 100) },
    }),
  )("misleads a reader who %s", (_, slip) => {
    expect(read(slip)).not.toEqual(truth);
  });
});
