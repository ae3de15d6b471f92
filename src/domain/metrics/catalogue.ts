import type { Choice, Definitions } from "./choices.ts";
import type { Breakdown, MetricName } from "./plan.ts";

export type Unit = "money" | "count" | "share" | "stars" | "minutes";

const BY_TIME = ["month", "week", "day"] as const;
const OF_GOODS = ["shop", "category", "product", ...BY_TIME] as const;
const OF_MESSAGES = ["shop", "product", ...BY_TIME] as const;

/** The rows that components are made of, and what each can be filtered and broken down by. */
export const TABLES = {
  sales: OF_GOODS,
  returns: OF_GOODS,
  /** A row for each known customer with a sale in the window, or ever. */
  customers: OF_GOODS,
  lifetime_customers: OF_GOODS,
  /** A row for each known customer of the period, with their revenue. */
  spenders: OF_GOODS,
  reviews: OF_MESSAGES,
  complaints: [...OF_MESSAGES, "topic"],
  questions: OF_MESSAGES,
  messages: OF_MESSAGES,
  calls: ["shop", ...BY_TIME],
} satisfies Record<string, readonly Breakdown[]>;
export type TableName = keyof typeof TABLES;

interface Component {
  table: TableName;
  /** An aggregate of the table's rows. */
  sql: string;
  unit: Unit;
  /** What a stored amount is divided by to give roubles. */
  scale?: number;
  /** A breakdown's rows add up to the whole, or `overlap`, as one order does with two categories in it. */
  rows: "add" | "overlap" | "unrelated";
}

const counted = (table: TableName, sql: string, rows: Component["rows"] = "add"): Component => ({
  table,
  sql,
  unit: "count",
  rows,
});
const money = (table: TableName, sql: string, rows: Component["rows"] = "add"): Component => ({
  table,
  sql,
  unit: "money",
  scale: 100,
  rows,
});

export const COMPONENTS = {
  orders: counted("sales", "count(distinct hashtextextended(order_id, shop_id))", "overlap"),
  gross: money("sales", "sum(amount)"),
  units_sold: counted("sales", "sum(quantity)"),
  returns: money("returns", "sum(amount)"),
  units_returned: counted("returns", "sum(quantity)"),
  customers: counted("customers", "count(*)", "overlap"),
  repeat_customers: counted("customers", "count(*) filter (where bought_in_period and ordered_twice)", "unrelated"),
  new_customers: counted("lifetime_customers", "count(*) filter (where first_in_period)", "unrelated"),
  top_revenue: money("spenders", "sum(revenue) filter (where place <= ceil(among / 10.0))", "unrelated"),
  reviews: counted("reviews", "count(*)"),
  stars: counted("reviews", "sum(rating)"),
  rated: counted("reviews", "count(rating)"),
  complaints: counted("complaints", "count(*)"),
  questions: counted("questions", "count(*)"),
  card_gaps: counted("questions", "count(*) filter (where card_gap)"),
  answered: counted("messages", "count(*) filter (where answered)"),
  answerable: counted("messages", "count(*)"),
  timed: counted("messages", "count(reply_minutes)"),
  median_minutes: {
    table: "messages",
    sql: "percentile_disc(0.5) within group (order by reply_minutes)",
    unit: "minutes",
    rows: "unrelated",
  },
  cost: { ...money("calls", "sum(amount)"), scale: 1e9 },
  calls: counted("calls", "count(*)"),
} satisfies Record<string, Component>;
export type ComponentName = keyof typeof COMPONENTS;

/** As stored: money in kopecks, and models' costs in nanoroubles. */
export type Amounts = Record<ComponentName, number>;

export interface Metric {
  unit: Unit;
  /** The components that the value is made of. They alone decide which tables are read. */
  needs(definitions: Definitions): ComponentName[];
  /** Those that are shown beside them. */
  shows?: ComponentName[];
  /** In the unit. Null with nothing to divide by. */
  value(amounts: Amounts, definitions: Definitions): number | null;
  /** The rows of a breakdown are shares of the whole. */
  isSum?: boolean;
  choices?: Choice[];
}

const over = (part: number, whole: number) => (whole === 0 ? null : part / whole);
const ifNet = <Item>({ basis }: Definitions, item: Item) => (basis === "net" ? [item] : []);
const revenueOf = ({ gross, returns }: Amounts, { basis }: Definitions) => (basis === "net" ? gross - returns : gross);
const toKopeck = (kopecks: number | null) => kopecks && (Math.sign(kopecks) * Math.round(Math.abs(kopecks))) / 100;

function total(component: ComponentName, more: Partial<Metric> = {}): Metric {
  const { unit, scale = 1, rows }: Component = COMPONENTS[component];
  return {
    unit,
    needs: () => [component],
    value: (amounts) => amounts[component] / scale,
    isSum: rows === "add",
    ...more,
  };
}

const ratio = (unit: Unit, part: ComponentName, whole: ComponentName): Metric => ({
  unit,
  needs: () => [part, whole],
  value: (amounts) => over(amounts[part], amounts[whole]),
});

export const METRICS: Record<MetricName, Metric> = {
  revenue: {
    unit: "money",
    needs: (definitions) => ["gross", ...ifNet(definitions, "returns" as const)],
    shows: ["orders", "returns"],
    value: (amounts, definitions) => revenueOf(amounts, definitions) / 100,
    isSum: true,
    choices: ["basis"],
  },
  orders: total("orders"),
  units: {
    unit: "count",
    needs: (definitions) => ["units_sold", ...ifNet(definitions, "units_returned" as const)],
    shows: ["units_returned"],
    value: ({ units_sold, units_returned }, { basis }) => (basis === "net" ? units_sold - units_returned : units_sold),
    isSum: true,
    choices: ["basis"],
  },
  average_order_value: {
    unit: "money",
    needs: (definitions) => ["orders", "gross", ...ifNet(definitions, "returns" as const)],
    shows: ["returns"],
    value: (amounts, definitions) => toKopeck(over(revenueOf(amounts, definitions), amounts.orders)),
    choices: ["basis"],
  },
  returns: total("returns", { shows: ["units_returned"] }),
  return_rate: {
    unit: "share",
    needs: ({ rateBy }) => (rateBy === "units" ? ["units_sold", "units_returned"] : ["gross", "returns"]),
    value: (amounts, { rateBy }) =>
      rateBy === "units" ? over(amounts.units_returned, amounts.units_sold) : over(amounts.returns, amounts.gross),
    choices: ["rateBy"],
  },
  active_customers: total("customers"),
  new_customers: total("new_customers"),
  repeat_customers: total("repeat_customers"),
  top_customer_share: {
    unit: "share",
    needs: (definitions) => ["top_revenue", "gross", ...ifNet(definitions, "returns" as const)],
    shows: ["orders", "returns"],
    value: (amounts, definitions) => over(amounts.top_revenue, revenueOf(amounts, definitions)),
    choices: ["basis"],
  },
  reviews: total("reviews"),
  questions: total("questions"),
  rating: ratio("stars", "stars", "rated"),
  complaints: total("complaints"),
  card_gaps: total("card_gaps"),
  reply_time: {
    unit: "minutes",
    needs: () => ["median_minutes", "timed"],
    value: ({ median_minutes, timed }) => (timed > 0 ? median_minutes : null),
  },
  reply_coverage: ratio("share", "answered", "answerable"),
  model_cost: total("cost", { shows: ["calls"], value: ({ cost }) => toKopeck(cost / 1e7) }),
};

export const tablesOf = (components: readonly ComponentName[]) => [
  ...new Set(components.map((name) => COMPONENTS[name].table)),
];

export const isOfCustomers = (table: TableName) =>
  table === "customers" || table === "lifetime_customers" || table === "spenders";
export const isOfLines = (table: TableName) => table === "sales" || table === "returns" || isOfCustomers(table);

/** The choices that can affect a metric's value, given the rest of `definitions`. */
export function choicesOf(metric: Metric, definitions: Definitions): Choice[] {
  const needed = metric.needs(definitions);
  const tables = tablesOf(needed);
  if (!tables.some(isOfLines)) return [];
  const applies: [Choice, boolean][] = [
    ["money", needed.some((name) => COMPONENTS[name].unit === "money")],
    ["returnsBy", tables.includes("returns")],
    ["customers", tables.includes("sales") || tables.includes("returns")],
    ["orders", tables.some((table) => table !== "returns")],
    ["duplicates", tables.includes("sales")],
    ["window", tables.includes("customers")],
    ["immature", tables.includes("returns") && definitions.returnsBy === "order_date"],
  ];
  return [...(metric.choices ?? []), ...applies.flatMap(([choice, does]) => (does ? choice : []))];
}
