import { and, count, eq, gte, inArray, isNull, sql } from "drizzle-orm";
import { pick, uniq, uniqBy } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { salesLines } from "../../../db/schema/sales.ts";
import { addDays, type Day, type Days, earlier, lengthOf, overlap, spanOf } from "../../../domain/days.ts";
import {
  choicesOf,
  isOfCustomers,
  isOfLines,
  METRICS,
  TABLES,
  type TableName,
  tablesOf,
} from "../../../domain/metrics/catalogue.ts";
import { CHOICES, DEFAULT_DEFINITIONS, type Definitions, MATURITY_DAYS } from "../../../domain/metrics/choices.ts";
import {
  comparablePart,
  completeUntil,
  extentOf,
  gapsOf,
  lastCoveredDay,
  preliminaryIn,
} from "../../../domain/metrics/coverage.ts";
import { periodAgainst, periodName, periodOf, stepsOf } from "../../../domain/metrics/periods.ts";
import { type Breakdown, isOverTime, type MetricPlan } from "../../../domain/metrics/plan.ts";
import { growthOf, type Note, Refused, type Result, type Row, type Source } from "../../../domain/metrics/result.ts";
import { figuresOf } from "./figures.ts";
import { windowStart } from "./rows.ts";
import { type Good, type Scope, type ShopData, scopeOf } from "./scope.ts";

/** What a question is asked against: the asker's own shops, and nothing else. */
export interface AskerData {
  db: Db;
  workspaceId: number;
  shops: ShopData[];
  today: Day;
}

function sourcesOf(tables: readonly TableName[]): [Source, ...Source[]] {
  if (!tables.some(isOfLines)) return ["messages"];
  if (!tables.includes("returns")) return ["sales"];
  return tables.length > 1 ? ["sales", "returns"] : ["returns"];
}

/** `all` is as much as the data covers or, where it covers no day, as it has lines for. */
export function daysOf({ today }: AskerData, shops: ShopData[], source: Source, written: string): Days {
  const firstDays = [extentOf(shops, source)?.from ?? today, ...shops.flatMap(({ history }) => history?.from ?? [])];
  const everything = () =>
    source === "messages"
      ? { from: firstDays.reduce(earlier), to: today }
      : (extentOf(shops, source) ?? spanOf(shops.flatMap(({ lineDays }) => lineDays ?? [])));
  const period = written === "all" ? (everything() ?? { from: today, to: today }) : periodOf(written, today);
  if (!period) throw new Refused({ kind: "bad_period", written });
  return period;
}

export function checkImports(shops: readonly ShopData[]): void {
  for (const { name: shop, importing: file } of shops) if (file) throw new Refused({ kind: "importing", shop, file });
}

function withCancellations({ cancellationsFrom: from, ...shop }: ShopData): ShopData {
  const sales = shop.spans.sales?.flatMap((span) => (from ? (overlap(span, { from, to: span.to }) ?? []) : span));
  return { ...shop, spans: { ...shop.spans, sales } };
}

/** What history can tell. It has nothing on how Otklik answered, what that cost, or what the cards lacked. */
const TOLD_BY_HISTORY: readonly MetricPlan["metric"][] = ["reviews", "questions", "rating", "complaints"];

function withHistoryFor({ metric }: MetricPlan, shop: ShopData): ShopData {
  if (!TOLD_BY_HISTORY.includes(metric)) return { ...shop, history: undefined };
  if (!shop.history?.whole) return shop;
  const from = earlier(shop.history.from, shop.spans.messages?.[0]?.from ?? shop.fetchedTo);
  return { ...shop, spans: { ...shop.spans, messages: [{ from, to: shop.fetchedTo }] } };
}

/** A plan, checked against its metric's tables and the asker's data. Throws `Refused`. */
export class Measurement {
  private constructor(
    private readonly askerData: AskerData,
    readonly plan: MetricPlan,
    private readonly scope: Scope,
  ) {}

  /** With `products`, it is about those very ones, and not whatever goes by their names. */
  static async of(askerData: AskerData, plan: MetricPlan, products?: Good[]): Promise<Measurement> {
    const metric = METRICS[plan.metric];
    const tables = tablesOf([...metric.needs(DEFAULT_DEFINITIONS), ...(metric.shows ?? [])]);
    const wanted: Breakdown[] = [
      ...(["category", "product"] as const).filter((name) => plan[name]),
      ...(plan.by ? [plan.by] : []),
    ];
    const what = wanted.find((name) => tables.some((table) => !TABLES[table].some((one) => one === name)));
    if (what) {
      const without = { ...plan, [what]: undefined, by: plan.by === what ? undefined : plan.by };
      throw new Refused({ kind: "inapplicable", metric: plan.metric, what }, [without]);
    }
    const scope = await scopeOf(askerData.db, askerData.shops, plan, !tables.some(isOfLines));
    if (tables.some(isOfLines)) checkImports(scope.shops);
    return new Measurement(askerData, plan, { products, ...scope });
  }

  /** Only the value and the growth, unreconciled, to show beside an option. */
  async preview(given: Definitions): Promise<Pick<Result, "value" | "growth">> {
    const { metric, asked, against } = this.prepare(given);
    const [now, before] = await Promise.all(
      [asked.period, against].map(
        (period) => period && figuresOf(this.askerData.db, metric, { ...asked, period, by: undefined }, true),
      ),
    );
    const value = now?.value ?? null;
    return { value, growth: before && growthOf(value, before.value) };
  }

  async result(given: Definitions): Promise<Result> {
    const { askerData, plan, scope } = this;
    const prepared = this.prepare(given);
    const { metric, asked, against, sources, chosen } = prepared;
    const { period } = asked;
    const [now, before, notes] = await Promise.all([
      figuresOf(askerData.db, metric, asked),
      against && figuresOf(askerData.db, metric, { ...asked, period: against }),
      this.notes(prepared),
    ]).catch((error) => {
      if (!(error instanceof Refused) || error.refusal.kind !== "amount_unknown") throw error;
      const others = CHOICES.money.filter((money) => money !== given.money);
      throw new Refused(
        error.refusal,
        others.map((money) => ({ ...plan, stated: { ...plan.stated, money } })),
      );
    });
    const covers = (days: Days) =>
      scope.shops.some(({ spans }) => spans[sources[0]]?.some((span) => overlap(span, days)));
    return {
      value: now.value,
      components: now.components,
      metric: plan.metric,
      unit: metric.unit,
      period,
      definitions: chosen,
      shops: scope.shops.map(({ name }) => name),
      categories: scope.categories && uniqBy(scope.categories, (name) => name.toLowerCase()),
      products: scope.products && uniq(scope.products.map(({ title, sku }) => title || sku)),
      by: plan.by,
      rows: now.rows && this.arranged(now.rows, before?.rows, period, covers),
      ...(against &&
        before && {
          earlier: { period: against, value: before.value, components: before.components },
          growth: growthOf(now.value, before.value),
        }),
      notes,
      completeUntil: prepared.completeUntil,
      preliminary: prepared.preliminary.days,
      blind: now.sourceRows === 0 && !covers(period),
      sql: [...now.sql, ...(before?.sql ?? [])],
    };
  }

  /** A choice can move sales from one month to the next, and leave their total as it was. */
  async steps(given: Definitions): Promise<(number | null)[]> {
    const { metric, asked } = this.prepare(given);
    return isOverTime(asked.by)
      ? ((await figuresOf(this.askerData.db, metric, asked)).rows ?? []).map(({ value }) => value)
      : [];
  }

  /** The refusal for a `blind` result: one with no source rows, in a period that the data does not cover. */
  noData({ period }: Result): Refused {
    const [source] = sourcesOf(tablesOf(METRICS[this.plan.metric].needs(DEFAULT_DEFINITIONS)));
    const covered = extentOf(this.scope.shops, source);
    return new Refused(
      { kind: "no_data", source, period, covered },
      covered ? [{ ...this.plan, period: "all", against: undefined }] : [],
    );
  }

  private prepare(given: Definitions) {
    const { askerData, plan, scope } = this;
    const metric = METRICS[plan.metric];
    // Choices that the answer does not report keep their defaults, so they cannot affect its figures.
    const chosen = pick(given, choicesOf(metric, given));
    const definitions: Definitions = { ...DEFAULT_DEFINITIONS, ...chosen };
    const tables = tablesOf(metric.needs(definitions));
    const sources = sourcesOf(tables);
    const selling = scope.shops.filter(({ spans }) => spans.sales);
    const anonymous =
      tables.some(isOfCustomers) || definitions.customers === "known"
        ? selling.filter((shop) => !shop.hasCustomerIds)
        : [];
    if (tables.some(isOfCustomers) && anonymous.length > 0 && anonymous.length === selling.length) {
      throw new Refused({ kind: "no_customer_ids", shops: anonymous.map(({ name }) => name) }, [
        { ...plan, metric: "orders" },
      ]);
    }

    const shops = scope.shops.map((shop) => withHistoryFor(plan, shop));
    const period = daysOf(askerData, shops, sources[0], plan.period);
    const matureUntil = addDays(lastCoveredDay(scope.shops, sources) ?? askerData.today, -MATURITY_DAYS);
    if (definitions.immature === "leave_out") period.to = earlier(period.to, matureUntil);
    if (period.to < period.from)
      throw new Refused({ kind: "all_immature" }, [{ ...plan, stated: { ...plan.stated, immature: "count" } }]);
    const against = plan.against ? periodAgainst(period, plan.against, askerData.today) : undefined;
    if (plan.against && !against) throw new Refused({ kind: "bad_period", written: plan.against });

    const read = (days: Days) => ({
      ...days,
      from: (tables.includes("customers") && windowStart({ period: days, definitions })) || days.from,
    });
    const counted = shops
      .filter((shop) => !(tables.every(isOfCustomers) && anonymous.some(({ id }) => id === shop.id)))
      .map((shop) => (definitions.orders === "with_cancelled" ? withCancellations(shop) : shop));
    const gaps = gapsOf(counted, sources, read(period));
    if (against) this.checkGrowth(period, against, { period: gaps, against: gapsOf(counted, sources, read(against)) });
    return {
      metric,
      asked: { scope, period, definitions, by: plan.by },
      against,
      sources,
      tables,
      chosen,
      gaps,
      completeUntil: completeUntil(counted, sources, read(period)),
      preliminary: preliminaryIn(counted, sources, [period, against ?? period].map(read)),
      anonymous,
      matureUntil,
    };
  }

  private checkGrowth(period: Days, against: Days, gaps: Parameters<typeof comparablePart>[2]): void {
    const all = [...gaps.period, ...gaps.against];
    if (all.length === 0) return;
    const { plan, scope } = this;
    const part = comparablePart(period, against, gaps);
    const whole = scope.shops.filter(
      ({ name, spans }) => spans[all[0]?.source ?? "sales"] && !all.some(({ shops }) => shops.includes(name)),
    );
    throw new Refused({ kind: "partial_growth", gaps: all }, [
      ...(part ? [{ ...plan, period: periodName(part.period), against: periodName(part.against) }] : []),
      ...(whole.length > 0 ? [{ ...plan, shops: whole.map(({ name }) => name) }] : []),
      { ...plan, against: undefined },
    ]);
  }

  private async notes({
    asked,
    against,
    sources,
    tables,
    gaps,
    preliminary,
    anonymous,
    matureUntil,
  }: ReturnType<Measurement["prepare"]>): Promise<Note[]> {
    const { period, definitions, scope } = asked;
    const notes: Note[] = gaps.map((gap) => ({ kind: "uncovered", ...gap }));
    notes.push(...preliminary.notes);
    if (against && Math.abs(lengthOf(period) - lengthOf(against)) > 3)
      notes.push({ kind: "unequal_periods", days: [lengthOf(period), lengthOf(against)] });
    if (this.plan.metric === "rating" && !scope.shops.every(({ history }) => history?.whole))
      notes.push({ kind: "fetched_only" });
    if (sources[0] === "messages") return notes;

    const absent = scope.shops.filter(({ spans }) => !spans.sales);
    if (absent.length > 0) notes.push({ kind: "no_sales", shops: absent.map(({ name }) => name) });
    if (anonymous.length > 0) notes.push({ kind: "no_customer_ids", shops: anonymous.map(({ name }) => name) });
    const day = extentOf(scope.shops, "sales")?.from;
    if (day && (tables.includes("lifetime_customers") || definitions.window === "lifetime"))
      notes.push({ kind: "history_starts", day });
    if (definitions.returnsBy !== "order_date") return notes;

    if (period.to > matureUntil) notes.push({ kind: "immature", after: matureUntil });
    const { shopId, kind, orderedAt, occurredAt } = salesLines;
    const [undated] = await this.askerData.db
      .select({ count: count() })
      .from(salesLines)
      .where(
        and(
          inArray(
            shopId,
            scope.shops.map(({ id }) => id),
          ),
          eq(kind, "return"),
          isNull(orderedAt),
          gte(occurredAt, sql`${addDays(period.from, -1)}::date`),
        ),
      );
    return undated?.count ? [...notes, { kind: "undated_returns", count: undated.count }] : notes;
  }

  /** Time steps stay in order, and one with no data is null, not a misleading zero. Other rows are ranked. */
  private arranged(rows: Row[], before: Row[] | undefined, period: Days, covers: (days: Days) => boolean): Row[] {
    const { by, lowest, metric } = this.plan;
    const against = (row: Row, value: number | null) =>
      before ? { ...row, earlier: value, growth: growthOf(row.value, value) } : row;
    if (by === "month" || by === "week" || by === "day") {
      const steps = stepsOf(period, by);
      // Weeks don't start on the same date in two periods, so their first and last would not be alike.
      const paired = by !== "week" && before?.length === rows.length;
      return rows.map((row, at) => {
        const known = Object.values(row.components).some(Boolean) || covers(steps[at]?.days ?? period);
        return against(
          known ? row : { label: row.label, value: null, components: {} },
          paired ? (before[at]?.value ?? null) : null,
        );
      });
    }
    const none = METRICS[metric].isSum ? 0 : null;
    const keyOf = ({ label }: Row) => label.toLowerCase();
    const [current, earlierRows] = [new Set(rows.map(keyOf)), new Map(before?.map((row) => [keyOf(row), row.value]))];
    const gone = (before ?? []).flatMap((row) =>
      current.has(keyOf(row)) ? [] : { label: row.label, value: none, components: {} },
    );
    const sign = lowest ? 1 : -1;
    return [...rows, ...gone]
      .map((row) => against(row, earlierRows.get(keyOf(row)) ?? none))
      .sort(
        (a, b) =>
          +(a.value === null) - +(b.value === null) ||
          sign * ((a.value ?? 0) - (b.value ?? 0)) ||
          a.label.localeCompare(b.label),
      );
  }
}
