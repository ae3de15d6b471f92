import { describe, expect, it } from "vitest";
import { DEFAULT_DEFINITIONS } from "../../src/domain/metrics/choices.ts";
import { GOODS } from "../../src/world/assortment.ts";
import { dayOf } from "../../src/world/calendar.ts";
import { earlierSpan, spanOf } from "../../src/world/truth/periods.ts";
import { truthOf } from "../../src/world/truth/truth.ts";

const [hoodie, mug] = ["Худи с начёсом", "Термокружка 450 мл"].map((name) => GOODS.find(({ title }) => title === name));
const timeOf = (day) => Date.parse(`${day}T12:00Z`) / 1000;
const amounts = (roubles) => ({ paid: roubles * 100, price: roubles * 120, payout: roubles * 80 });

function sale(day, order, customer, product, quantity, roubles, more = {}) {
  const usual = { status: "sold", secondPayment: false };
  return { at: timeOf(day), order, customer, product, quantity, ...amounts(roubles), ...usual, ...more };
}
const back = (day, of, roubles) => ({ at: timeOf(day), sale: of, quantity: 1, ...amounts(roubles) });

function message(rating, state, minutes, more = {}) {
  const at = timeOf("2026-03-10");
  return {
    kind: rating ? "review" : "question",
    at,
    sku: mug.sku,
    rating,
    state,
    topics: [],
    writtenAt: new Date(at * 1000),
    publishedAt: minutes && new Date((at + minutes * 60) * 1000),
    calls: [{ costNanoroubles: 251_000_000 }],
    ...more,
  };
}

const february = sale("2026-02-20", 1, 1, hoodie, 1, 1000);
const twoHoodies = sale("2026-03-02", 2, 1, hoodie, 2, 2000);
const guests = sale("2026-03-08", 3, null, mug, 1, 300);
const events = {
  North: {
    sales: [
      february,
      twoHoodies,
      sale("2026-03-02", 2, 1, mug, 1, 500),
      sale("2026-03-02", 2, 1, mug, 1, 500, { secondPayment: true }),
      guests,
      sale("2026-03-20", 4, 2, mug, 1, 70, { status: "ordered" }),
      sale("2026-03-21", 5, 3, mug, 1, 9, { status: "cancelled" }),
    ],
    returns: [back("2026-03-05", february, 1000), back("2026-03-12", guests, 300), back("2026-04-10", twoHoodies, 990)],
    messages: [
      message(5, "published", 10),
      message(5, "published", 30, { topics: ["delivery"] }),
      message(1, "published", 9000, { topics: ["delivery", "damaged"], backlog: true }),
      message(3, "withdrawn", null),
      message(null, "answered_elsewhere", null),
      message(null, "awaiting_facts", null, { cardGap: true }),
    ],
  },
  // The numbers of its order and its customer are in use in the other shop too.
  South: { sales: [sale("2026-03-31", 2, 1, mug, 1, 400)], returns: [], messages: [] },
};
const world = {
  days: { from: "2026-02-01", to: "2026-04-14" },
  today: "2026-04-15",
  shops: Object.entries(events).map(([name, own]) => ({ name, events: () => own })),
};

const march = (metric, definitions = {}, plan = {}) =>
  truthOf(world, { plan: { metric, period: "2026-03", ...plan } }, { ...DEFAULT_DEFINITIONS, ...definitions });

describe("the truth of a tiny world", () => {
  it.each([
    [{}, 2400, 3, 3700, 1300],
    [{ basis: "gross" }, 3700, 3, 3700, 1300],
    [{ money: "price" }, 2880, 3, 4440, 1560],
    [{ money: "payout" }, 1920, 3, 2960, 1040],
    [{ returnsBy: "order_date" }, 2410, 3, 3700, 1290],
    [{ customers: "known" }, 2400, 2, 3400, 1000],
    [{ orders: "placed" }, 2470, 4, 3770, 1300],
    [{ orders: "with_cancelled" }, 2479, 5, 3779, 1300],
    [{ duplicates: "drop" }, 1900, 3, 3200, 1300],
    [{ immature: "leave_out" }, 2400, 3, 3700, 1300],
    [{ immature: "leave_out", returnsBy: "order_date" }, 2010, 2, 3300, 1290],
  ])("has revenue by %o", (definitions, value, orders, gross, returns) => {
    expect(march("revenue", definitions)).toEqual({ value, components: { orders, gross, returns } });
  });

  it.each([
    ["orders", {}, 3, { orders: 3 }],
    ["units", {}, 4, { units_sold: 6, units_returned: 2 }],
    ["average_order_value", { basis: "gross" }, 1233.33, { orders: 3, gross: 3700, returns: 1300 }],
    ["returns", {}, 1300, { returns: 1300, units_returned: 2 }],
    ["return_rate", {}, 2 / 6, { units_sold: 6, units_returned: 2 }],
    ["return_rate", { rateBy: "money" }, 13 / 37, { gross: 3700, returns: 1300 }],
    ["active_customers", {}, 2, { customers: 2 }],
    ["new_customers", {}, 1, { new_customers: 1 }],
    ["repeat_customers", {}, 0, { repeat_customers: 0 }],
    ["repeat_customers", { window: "lifetime" }, 1, { repeat_customers: 1 }],
    ["top_customer_share", {}, 20 / 24, { top_revenue: 2000, orders: 3, gross: 3700, returns: 1300 }],
    ["reviews", {}, 3, { reviews: 3 }],
    ["questions", {}, 2, { questions: 2 }],
    ["rating", {}, 11 / 3, { stars: 11, rated: 3 }],
    ["complaints", {}, 2, { complaints: 2 }],
    ["card_gaps", {}, 1, { card_gaps: 1 }],
    ["reply_time", {}, 10, { median_minutes: 10, timed: 2 }],
    ["reply_coverage", {}, 0.8, { answered: 4, answerable: 5 }],
    ["model_cost", {}, 1.51, { cost: 1.51, calls: 6 }],
  ])("has %s by %o", (metric, definitions, value, components) => {
    expect(march(metric, definitions)).toEqual({ value, components });
  });

  it("looks back exactly 90 days for active customers", () => {
    const activeOn = (period) => march("active_customers", { window: "90_days" }, { period }).value;
    expect(["2026-05-30", "2026-05-31"].map(activeOn)).toEqual([2, 1]);
  });

  it.each([
    ["revenue", { by: "shop", lowest: true }, "South 400, North 2000"],
    ["revenue", { by: "category" }, "Посуда 1400, Одежда 1000"],
    ["revenue", { by: "product", category: "одежда" }, "Худи с начёсом 1000"],
    ["revenue", { by: "week" }, "2026-03-02 2300, 2026-03-09 -300, 2026-03-30 400"],
    ["revenue", { by: "month", period: "all", shops: ["North"] }, "2026-02 1000, 2026-03 2000, 2026-04 -990"],
    ["orders", { by: "day", product: "термокружка" }, "2026-03-02 1, 2026-03-08 1, 2026-03-31 1"],
    ["complaints", { by: "topic" }, "delivery 2, damaged 1"],
  ])("breaks %s down by %o", (metric, plan, rows) => {
    const listed = march(metric, {}, plan).rows.map(({ label, value }) => `${label} ${value}`);
    expect(listed.join(", ")).toBe(rows);
  });

  it("gives growth, and null with nothing to divide by", () => {
    expect(march("revenue", {}, { against: "previous" })).toMatchObject({ earlier: 1000, growth: 1.4 });
    expect(march("revenue", {}, { against: "year_before" })).toMatchObject({ earlier: 0, growth: null });
    expect(march("rating", {}, { shops: ["South"] }).value).toBeNull();
  });

  it("puts what a question states before the definitions", () => {
    expect(march("revenue", { basis: "net" }, { stated: { basis: "gross" } }).value).toBe(3700);
  });

  it.each([{ shops: ["West"] }, { product: "самовар" }, { period: "spring" }])("has no figure for %o", (plan) => {
    expect(() => march("revenue", {}, plan)).toThrow(/West|самовар|spring/);
  });

  it.each([
    ["busiest-weekday", 1],
    ["busiest-hour", 3],
    ["median-order", 400],
    ["largest-order", 3000],
    ["bought-together", 1],
    ["days-to-return", (13 + 4) / 2],
    ["several-products", 1 / 3],
    ["weekend-share", 1 / 3],
    ["five-star-share", 2 / 3],
  ])("has %s, beyond the catalogue", (id, value) => {
    expect(truthOf(world, { id, period: "2026-03" }, DEFAULT_DEFINITIONS).value).toBe(value);
  });

  it.each([
    ["last_week", "previous", "2026-04-06..2026-04-12", "2026-03-30..2026-04-05"],
    ["last_quarter", "previous", "2026-01-01..2026-03-31", "2025-10-01..2025-12-31"],
    ["last_30_days", "2025-Q2", "2026-03-16..2026-04-14", "2025-04-01..2025-06-30"],
    ["2025-02", "year_before", "2025-02-01..2025-02-28", "2024-02-01..2024-02-29"],
    ["this_year", "year_before", "2026-01-01..2026-04-15", "2025-01-01..2025-04-15"],
  ])("reads %s against %s", (period, against, days, earlier) => {
    const span = spanOf(period, world);
    const written = [span, earlierSpan(span, against, world)].map(
      ({ start, end }) => `${dayOf(start)}..${dayOf(end - 1)}`,
    );
    expect(written).toEqual([days, earlier]);
  });
});
