import { range, uniq } from "es-toolkit";
import type { Definitions } from "../../domain/metrics/choices.ts";
import type { Breakdown, MetricName, MetricPlan } from "../../domain/metrics/plan.ts";
import { GOODS } from "../assortment.ts";
import { DAY, dayOf, mondayOf, type Span, startOf } from "../calendar.ts";
import { COMPLAINTS } from "../messages.ts";
import type { LocalTime, Product, World } from "../types.ts";
import { FIGURES, ratio } from "./figures.ts";
import { earlierSpan, spanOf } from "./periods.ts";
import type { Reckoning, Truth } from "./reckoning.ts";
import { emptyTally, type Slice } from "./tally.ts";

const MATURITY = 30 * DAY;
const WITH_RETURNS: MetricName[] = [
  "revenue",
  "units",
  "average_order_value",
  "returns",
  "return_rate",
  "top_customer_share",
];
const TIME_LABELS: Partial<Record<Breakdown, (at: LocalTime) => string>> = {
  month: (at) => dayOf(at).slice(0, 7),
  week: (at) => dayOf(mondayOf(at)),
  day: dayOf,
};

interface Part extends Slice {
  label: string;
  shop?: string;
}

const skusOf = (goods: Product[]) => new Set(goods.map(({ sku }) => sku));

/** By the whole name or the sku, or else by words of the name. */
function matching(goods: Product[], field: "title" | "category", wanted: string | undefined): Product[] {
  if (wanted === undefined) return goods;
  const text = wanted.toLowerCase();
  const exact = goods.filter((good) => good[field].toLowerCase() === text || good.sku === text);
  const byWords = goods.filter((good) => text.split(" ").every((word) => good[field].toLowerCase().includes(word)));
  if (exact.length + byWords.length === 0) throw new Error(`The world has no "${wanted}"`);
  return exact.length > 0 ? exact : byWords;
}

function partsOf(by: Breakdown, whole: Slice, shops: string[], goods: Product[]): Part[] {
  const labelOf = TIME_LABELS[by];
  if (labelOf) {
    const spans = new Map<string, Span>();
    for (const day of range(whole.span.start, whole.span.end, DAY))
      spans.set(labelOf(day), { start: spans.get(labelOf(day))?.start ?? day, end: day + DAY });
    return [...spans].map(([label, span]) => ({ ...whole, label, span }));
  }
  if (by === "shop") return shops.map((shop) => ({ ...whole, label: shop, shop }));
  if (by === "topic") return COMPLAINTS.map((topic) => ({ ...whole, label: topic, topic }));
  const field = by === "category" ? "category" : "title";
  return uniq(goods.map((good) => good[field])).map((label) => ({
    ...whole,
    label,
    skus: skusOf(goods.filter((good) => good[field] === label)),
  }));
}

/** Each row, and the earlier period, is worked out as a question of its own: slow, but plain to check. */
export function reckonPlan(world: World, plan: MetricPlan, definitions: Definitions): Reckoning {
  const [count, figureOf] = FIGURES[plan.metric];
  const shops = plan.shops ?? world.shops.map(({ name }) => name);
  const goods = matching(matching(GOODS, "category", plan.category), "title", plan.product);
  const skus = goods.length < GOODS.length ? skusOf(goods) : undefined;

  const matureOnly =
    definitions.immature === "leave_out" &&
    definitions.returnsBy === "order_date" &&
    WITH_RETURNS.includes(plan.metric);
  const trimmed = ({ start, end }: Span) => ({
    start,
    end: matureOnly ? Math.min(end, startOf(world.today) - MATURITY) : end,
  });
  const tallied = (part: Part) => ({ ...part, tally: emptyTally() });

  const span = trimmed(spanOf(plan.period, world));
  const whole = tallied({ label: "", span, skus });
  const before = plan.against
    ? tallied({ ...whole, span: trimmed(earlierSpan(span, plan.against, world)) })
    : undefined;
  const parts = plan.by ? partsOf(plan.by, whole, shops, goods).map(tallied) : [];

  return {
    shops,
    add(shop, events) {
      for (const part of [whole, before, ...parts])
        if (part && (part.shop ?? shop) === shop) count(part.tally, events, part, definitions);
    },
    result() {
      const truth: Truth = figureOf(whole.tally, definitions);
      if (plan.by) {
        truth.rows = parts.flatMap(({ label, tally }) => {
          const { value, components } = figureOf(tally, definitions);
          return Object.values(components).some(Boolean) ? { label, value } : [];
        });
        if (!TIME_LABELS[plan.by]) truth.rows.sort(byValue(plan.lowest));
      }
      if (before) {
        const earlier = figureOf(before.tally, definitions).value;
        truth.earlier = earlier;
        truth.growth =
          truth.value === null || earlier === null ? null : ratio(truth.value - earlier, Math.abs(earlier));
      }
      return truth;
    },
  };
}

/** Rows with no value come last either way. */
function byValue(lowest = false) {
  const rank = ({ value }: { value: number | null }) => (value === null ? Number.MAX_VALUE : lowest ? value : -value);
  return (one: { value: number | null }, other: { value: number | null }) => rank(one) - rank(other);
}
