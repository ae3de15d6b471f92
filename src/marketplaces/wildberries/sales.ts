import { setImmediate as yieldTurn } from "node:timers/promises";
import { chunk } from "es-toolkit";
import { z } from "zod";
import { addDays, DAY_MS, earlier, HOUR_MS, later } from "../../domain/days.ts";
import { readableRows } from "../fields.ts";
import type { AccountClient, Call, RateLimit } from "../http.ts";
import { BadAnswer, MarketplaceError } from "../marketplace.ts";
import type { SalesFeed, Span } from "../sales.ts";
import { moscowDay, moscowSpan } from "../sales-rounds.ts";
import { parseRows, type RowTraits } from "../sales-rows.ts";
import {
  moscowTime,
  orderRow,
  type RowSchema,
  SETTLEMENT_FIELDS,
  SETTLEMENT_TRAITS,
  STATISTICS_TRAITS,
  saleRow,
  settlementRow,
  withoutCorrectedReversals,
} from "./sales-rows.ts";
import { lacksCategory, tokenKind } from "./token.ts";

const STATISTICS = {
  orders: { row: orderRow, neededFor: ["sale"], baseHours: 3, wholeDays: 89 },
  // A sale or return is dropped 90 days after its order, so the older half of those days has only some of its rows.
  sales: { row: saleRow, neededFor: ["sale", "return"], baseHours: 2, wholeDays: 45 },
} as const;
const KEPT_DAYS = 90;
/** Statistics are refreshed every 30 minutes. The rest is a margin. */
const STATISTICS_LAG_MS = 2 * HOUR_MS;
/** Half of the "about 80,000" rows at which a page is cut. */
const SURELY_UNCUT = 40_000;

/** A Base token has two calls a day, so it takes the largest page there is. */
const FINANCE_PAGE = { usual: 20_000, base: 100_000 };
const FINANCE_REFRESH_SECONDS = 6 * 3600;
/** A week's report comes in the next week. One that hasn't come in this long is taken to be empty. */
const REPORTED_WITHIN_DAYS = 21;
/** Whether a period selects reports or their rows is not documented, so periods overlap by more than a report. */
const REPORT_OVERLAP_DAYS = 14;

const statisticsCursor = z.object({ changedFrom: z.int() });
const changes = z.object({ lastChangeDate: moscowTime });

const financeCursor = z.object({
  since: z.int(),
  /** The period being read. It ends on the day that its first page was asked for. */
  from: z.iso.date(),
  to: z.iso.date().nullable(),
  rrdId: z.int(),
  /** The last day of the latest report seen. */
  reportedTo: z.iso.date(),
});
const position = z.object({
  rrdId: z.int(),
  dateTo: z
    .string()
    .transform((date) => date.slice(0, 10))
    .pipe(z.iso.date()),
});

const moscowClock = (ms: number) => new Date(ms + 3 * HOUR_MS).toISOString().slice(0, -1);

/** Reads a page a part at a time, so that replies in the same process are not held up. */
async function inParts<Part>(rows: unknown[], read: (part: unknown[]) => Part): Promise<Part[]> {
  const parts: Part[] = [];
  for (const part of chunk(rows, 2000)) {
    parts.push(read(part));
    await yieldTurn();
  }
  return parts;
}

async function parsed<Row>(rows: unknown[], schema: z.ZodType<Row>): Promise<Row[]> {
  return (await inParts(rows, (part) => readableRows(schema).parse(part))).flat();
}

/** The latest row first, as it is the one that counts. */
async function linesOf(rows: unknown[], schema: RowSchema, traits: RowTraits, listed: Span) {
  const parts = await inParts(rows, (part) => parseRows(schema, part, traits, listed));
  return {
    lines: parts.flatMap((part) => part.rows.filter((line) => line !== null)).reverse(),
    unreadable: parts.flatMap((part) => part.unreadable),
    readKeys: parts.flatMap((part) => part.readKeys),
  };
}

/** Statistics are prompt but preliminary; the finance report is exact but weekly. Either alone can cover a day. */
export class WildberriesSales {
  private readonly base: boolean;

  constructor(
    private readonly client: AccountClient,
    private readonly token: string,
    private readonly url: (host: string, path: string) => URL,
  ) {
    this.base = tokenKind(token) === "base";
  }

  feeds(): SalesFeed[] {
    return [this.statistics("orders"), this.statistics("sales"), this.finance()];
  }

  private statistics(name: keyof typeof STATISTICS): SalesFeed<z.infer<typeof statisticsCursor>> {
    const { row, neededFor, baseHours, wholeDays } = STATISTICS[name];
    const rate = this.rate(name, baseHours);
    return {
      name,
      neededFor,
      group: "statistics",
      cursor: statisticsCursor,
      start: (since, now) => ({ changedFrom: Math.max(+since, +now - KEPT_DAYS * DAY_MS) }),
      step: async ({ changedFrom }, now) => {
        const url = this.url("statistics-api", `/api/v1/supplier/${name}`);
        url.searchParams.set("dateFrom", moscowClock(changedFrom));
        const rows = await this.rows("statistics", { rate, method: "GET", url });
        const changed = await parsed(rows, changes);
        const latest = changed.reduce((last, { lastChangeDate }) => Math.max(last, +lastChangeDate), changedFrom);
        const stuck = latest === changedFrom;
        if (rows.length > 0 && changed.length === 0) {
          throw new BadAnswer("Wildberries", url.pathname, 200, "lastChangeDate");
        }
        if (stuck && rows.length >= SURELY_UNCUT) {
          throw new MarketplaceError("unavailable", `Wildberries gave a page of ${name} that leads to no next one`);
        }
        const kept = { from: new Date(+now - KEPT_DAYS * DAY_MS), to: now };
        const page = { ...(await linesOf(rows, row, STATISTICS_TRAITS, kept)), waitSeconds: rate.seconds };
        // `dateFrom` is inclusive, so the list ends with a page that has nothing newer. A Base token's calls are too
        // far apart to wait for that page, so a short page counts as the end.
        const caughtUp = stuck || (this.base && rows.length < SURELY_UNCUT);
        if (!caughtUp) return { ...page, caughtUp, cursor: { changedFrom: latest } };
        const settled = +now - STATISTICS_LAG_MS;
        const covered = { from: new Date(+now - wholeDays * DAY_MS), to: new Date(settled) };
        return { ...page, caughtUp, covered, cursor: { changedFrom: Math.min(latest, settled) } };
      },
    };
  }

  private finance(): SalesFeed<z.infer<typeof financeCursor>> {
    const rate = this.rate("finance", 12);
    return {
      name: "finance",
      neededFor: ["sale", "return"],
      group: "finance",
      cursor: financeCursor,
      start: (since) => {
        const from = addDays(moscowDay(since), -REPORT_OVERLAP_DAYS);
        return { since: +since, from, to: null, rrdId: 0, reportedTo: from };
      },
      step: async (cursor, now) => {
        const to = cursor.to ?? moscowDay(now);
        const rows = await this.rows("finance", {
          rate,
          method: "POST",
          url: this.url("finance-api", "/api/finance/v1/sales-reports/detailed"),
          body: {
            dateFrom: cursor.from,
            dateTo: to,
            period: "weekly",
            rrdId: cursor.rrdId,
            limit: FINANCE_PAGE[this.base ? "base" : "usual"],
            fields: [...Object.keys(position.shape), ...SETTLEMENT_FIELDS],
          },
        });
        if (rows.length === 0) {
          const reportedTo = later(cursor.reportedTo, addDays(to, -REPORTED_WITHIN_DAYS));
          return {
            lines: [],
            cursor: { ...cursor, from: addDays(reportedTo, -REPORT_OVERLAP_DAYS), to: null, rrdId: 0, reportedTo },
            covered: { from: new Date(cursor.since), to: new Date(`${addDays(reportedTo, 1)}T00:00+03:00`) },
            caughtUp: true,
            waitSeconds: Math.max(rate.seconds, FINANCE_REFRESH_SECONDS),
          };
        }
        const rrdId = position.safeParse(rows.at(-1)).data?.rrdId;
        if (rrdId === undefined || rrdId === cursor.rrdId) {
          throw new MarketplaceError("unavailable", "Wildberries gave a page of its report that leads to no next one");
        }
        const ends = new Set((await parsed(rows, position)).map(({ dateTo }) => dateTo));
        const reportedTo = [...ends].filter((end) => end < to).reduce(later, cursor.reportedTo);
        // A row with no date of its own is in one of the page's reports.
        const firstEnd = [...ends].reduce(earlier, to);
        const reported = moscowSpan({
          from: addDays(firstEnd, -REPORT_OVERLAP_DAYS),
          to: [...ends].reduce(later, firstEnd),
        });
        const standing = withoutCorrectedReversals(rows);
        const { lines, ...read } = await linesOf(standing, settlementRow, SETTLEMENT_TRAITS, reported);
        return {
          lines: lines.filter(({ occurredAt }) => +occurredAt >= cursor.since),
          ...read,
          cursor: { ...cursor, to, rrdId, reportedTo },
          caughtUp: false,
          waitSeconds: rate.seconds,
        };
      },
    };
  }

  private rate(name: string, baseHours: number): RateLimit {
    return { name, calls: 1, seconds: this.base ? baseHours * 3600 : 60 };
  }

  private async rows(category: "statistics" | "finance", call: Call): Promise<unknown[]> {
    // The sandbox, which is all that a test token opens, has no finance report.
    if (lacksCategory(this.token, category) || (category === "finance" && tokenKind(this.token) === "test")) {
      throw new MarketplaceError("token", `The token has no access to Wildberries' ${category}`);
    }
    const response = await this.client.read({ ...call, bulky: true });
    if (response.status === 204 && category === "finance") return [];
    return this.client.bodyAs(z.array(z.unknown()), call.url.pathname, response);
  }
}
