import { pick, sum } from "es-toolkit";
import type { CustomAnswer, CustomPlan, Outcome } from "../../../domain/analyst/outcome.ts";
import type { Relation } from "../../../domain/analyst/relations.ts";
import { type Days, overlap } from "../../../domain/days.ts";
import { COMPONENTS } from "../../../domain/metrics/catalogue.ts";
import { DEFAULT_DEFINITIONS, type Definitions } from "../../../domain/metrics/choices.ts";
import { completeUntil, extentOf, gapsOf, preliminaryIn } from "../../../domain/metrics/coverage.ts";
import { Refused, type Source } from "../../../domain/metrics/result.ts";
import { type Overview, queryPrompt } from "../../../domain/prompts/analyst.ts";
import type { Route } from "../../../models/gateway.ts";
import { type AskerData, checkImports, daysOf } from "../metrics/measure.ts";
import { type ShopData, shopsNamed } from "../metrics/scope.ts";
import { tally } from "../metrics/tally.ts";
import { refusedOutcome } from "./calculate.ts";
import { readerOf } from "./relation-rows.ts";
import { runSandboxed } from "./sql-sandbox/run-sandboxed.ts";

const MOST_QUERIES = 3;
const CHECKED = ["gross", "returns", "units_sold", "units_returned", "orders", "reviews"] as const;
const SOURCES: Record<Relation, Source> = {
  sales: "sales",
  returns: "returns",
  reviews: "messages",
  questions: "messages",
  model_costs: "messages",
};

interface Narrowed {
  shops: ShopData[];
  period: Days;
  definitions: Definitions;
}

/** Compares result columns that are named after a component with the catalogue's totals for the same rows. */
async function overlapsOf(
  { db }: AskerData,
  { shops, period, definitions }: Narrowed,
  { columns, rows }: Pick<CustomAnswer, "columns" | "rows">,
) {
  const named = CHECKED.filter((name) => columns.includes(name));
  const tallied = await tally(db, named, { scope: { shops }, period, definitions });
  return named.map((component) => {
    const { table, unit, rows: relation } = COMPONENTS[component];
    const scale = unit === "money" ? 100 : 1;
    const values = rows.map((row) => Math.round(Number(row[columns.indexOf(component)]) * scale) || 0);
    const total = tallied.find((one) => one.table === table)?.whole[component] ?? 0;
    return {
      component,
      found: (relation === "add" ? sum(values) : Math.max(0, ...values)) / scale,
      total: total / scale,
    };
  });
}

function narrow(askerData: AskerData, plan: CustomPlan, saved: Partial<Definitions>): Narrowed {
  const shops = shopsNamed(askerData.shops, plan.shops);
  checkImports(shops);
  const first =
    [extentOf(shops, "sales")?.from, extentOf(shops, "messages")?.from].filter(Boolean).sort()[0] ?? askerData.today;
  const period =
    plan.period === "all" ? { from: first, to: askerData.today } : daysOf(askerData, shops, "sales", plan.period);
  return { shops, period, definitions: { ...DEFAULT_DEFINITIONS, ...saved } };
}

async function query(
  route: Route,
  askerData: AskerData,
  overview: Overview,
  plan: CustomPlan,
  narrowed: Narrowed,
): Promise<Outcome> {
  const { shops, period, definitions } = narrowed;
  const rowsOf = readerOf(askerData.db, shops, period, definitions);
  const seen = { rows: 0, unknownAmounts: 0 };
  async function* read(relation: Relation, columns: string[]) {
    for await (const page of rowsOf(relation, columns)) {
      seen.rows += page.length;
      seen.unknownAmounts += page.filter((row) => row[columns.indexOf("amount")] === null).length;
      yield page;
    }
  }

  let failed: { sql: string; why: string; heavy?: boolean } | undefined;
  for (let written = 0; written < MOST_QUERIES; written++) {
    const routed = await route(queryPrompt(plan, overview, failed));
    if (!routed.ok) return { kind: "failed", cause: routed.cause };
    const sql = routed.answer;
    Object.assign(seen, { rows: 0, unknownAmounts: 0 });
    const ran = await runSandboxed(sql, read);
    if (!ran.ok && ran.cause === "busy") return { kind: "failed", cause: "busy" };
    // A heavy query gets one repair, since each try is dear.
    const heavy = !ran.ok && (ran.cause === "too_slow" || ran.cause === "too_big");
    if (heavy && failed?.heavy) break;
    // With no table read, whatever it returned would be the model's own words.
    if (!ran.ok || ran.relations.length === 0) {
      failed = {
        sql,
        why: ran.ok ? "The query reads no table." : ran.message,
        heavy,
      };
      continue;
    }
    if (seen.unknownAmounts > 0)
      throw new Refused({ kind: "amount_unknown", money: definitions.money, lines: seen.unknownAmounts });
    const sources = [...new Set(ran.relations.map((relation) => SOURCES[relation]))];
    const [source = "sales"] = sources;
    const covered = extentOf(shops, source);
    if (seen.rows === 0 && !(covered && overlap(covered, period)))
      throw new Refused({ kind: "no_data", source, period, covered });

    const overlaps = await overlapsOf(askerData, narrowed, ran);
    const excess = overlaps.find(({ found, total }) => found > total);
    if (excess) {
      failed = {
        sql,
        why: `${excess.component} adds up to more than the whole period has. A join multiplies rows, or the column is no plain sum and needs another name.`,
      };
      continue;
    }
    // Over all time, reviews are read up to today, which is never fully covered, so their gap is not reported.
    const gaps = gapsOf(
      shops,
      sources.filter((one) => plan.period !== "all" || one !== "messages"),
      period,
    );
    const preliminary = preliminaryIn(shops, sources, [period]);
    return {
      kind: "table",
      ...pick(ran, ["columns", "rows", "more"]),
      sql,
      period,
      shops: shops.map(({ name }) => name),
      definitions: sources.some((one) => one !== "messages")
        ? pick(definitions, ["money", "returnsBy", "customers", "orders", "duplicates"])
        : {},
      notes: [...gaps.map((gap) => ({ kind: "uncovered" as const, ...gap })), ...preliminary.notes],
      preliminary: preliminary.days,
      completeUntil: completeUntil(shops, sources, period),
      overlaps,
    };
  }
  return { kind: "failed", cause: failed?.heavy ? "too_heavy" : "no_query" };
}

/** Has a model write SQL for what no metric answers, and mend it at most twice. */
export async function answerBySql(
  route: Route,
  askerData: AskerData,
  overview: Overview,
  plan: CustomPlan,
  saved: Partial<Definitions>,
): Promise<Outcome> {
  try {
    return await query(route, askerData, overview, plan, narrow(askerData, plan, saved));
  } catch (error) {
    return refusedOutcome(error);
  }
}
