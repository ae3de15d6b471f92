import { and, asc, desc, eq, gte, inArray, lt, lte, or, type SQL, sql } from "drizzle-orm";
import { type Db, inSeconds, NOW } from "../../../db/database.ts";
import { correctionBegan, productOfReply } from "../../../db/queries/replies.ts";
import { type HistoryExport, historyExports } from "../../../db/schema/files.ts";
import { modelCalls } from "../../../db/schema/models.ts";
import { attempts, auditEvents, replies, revisions } from "../../../db/schema/replies.ts";
import { products } from "../../../db/schema/shops.ts";
import { IN_FLIGHT } from "../../../domain/replies/lifecycle.ts";
import { backoff, DAY } from "../../../domain/time.ts";
import { MAX_BOT_ROWS, MAX_PART_TEXT_BYTES } from "../../../tables/limits.ts";
import { type Shop, shopFor, shopsFor, type ZonedMember } from "../../access/rights.ts";
import type { App, Wakeup } from "../../app.ts";

export type { HistoryExport };

export const EXPORT_PERIODS = ["week", "month", "last_month", "all"] as const;
export type ExportPeriod = (typeof EXPORT_PERIODS)[number];

const ROWS_PER_PAGE = 500;
const LONGEST_RETRY_SECONDS = 60;

function spanOf(period: ExportPeriod, timeZone: string): { receivedFrom: SQL | null; receivedUntil: SQL } {
  const monthBegan = (monthsAgo: number) =>
    sql`(date_trunc('month', now() at time zone ${timeZone}) - make_interval(months => ${monthsAgo})) at time zone ${timeZone}`;
  if (period === "last_month") return { receivedFrom: monthBegan(1), receivedUntil: monthBegan(0) };
  const receivedFrom = { week: inSeconds(-7 * DAY), month: inSeconds(-30 * DAY), all: null }[period];
  return { receivedFrom, receivedUntil: NOW };
}

/** A null `shopId` is all of the person's shops. A person has one export under way at a time. */
export async function requestExport(app: App, member: ZonedMember, shopId: number | null, period: ExportPeriod) {
  if (shopId !== null && !(await shopFor(app.db, member.id, shopId, "decide"))) return "no_access";
  const [request] = await app.db
    .insert(historyExports)
    .values({ personId: member.id, shopId, ...spanOf(period, member.timeZone) })
    .onConflictDoNothing()
    .returning();
  if (request) app.wake("export", request.id);
  return request ? "taken" : "busy";
}

export function dueExports({ db }: App): Promise<Wakeup[]> {
  return db.select({ id: historyExports.id }).from(historyExports).where(lte(historyExports.dueAt, NOW));
}

export async function dueExport({ db }: App, id: number): Promise<HistoryExport | undefined> {
  const [request] = await db
    .select()
    .from(historyExports)
    .where(and(eq(historyExports.id, id), lte(historyExports.dueAt, NOW)));
  return request;
}

export async function endExport({ db }: App, { id }: HistoryExport): Promise<void> {
  await db.delete(historyExports).where(eq(historyExports.id, id));
}

export async function retryExport({ db }: App, { id, tries }: HistoryExport): Promise<void> {
  const dueAt = inSeconds(backoff(tries, LONGEST_RETRY_SECONDS));
  await db
    .update(historyExports)
    .set({ dueAt, tries: tries + 1 })
    .where(eq(historyExports.id, id));
}

const stands = sql`(${replies.state} = 'published' or ${replies.correctedText} is not null)`;

/** The buyer sees the revision that was last sent, whatever correction was typed or dropped after it. */
const shownRevision = sql`case when ${stands} then coalesce(
  (select max(${attempts.revision}) from ${attempts}
    where ${attempts.replyId} = ${replies.id} and ${attempts.outcome} in ('accepted', 'unknown')
      and (${replies.correctedText} is null or ${attempts.revision} < ${correctionBegan})),
  ${replies.revision}) else ${replies.revision} end`;

/** The approval or the skip that still stands. */
function decisionOf(db: Db) {
  const approved = and(
    or(stands, inArray(replies.state, ["approved", ...IN_FLIGHT])),
    inArray(auditEvents.event, ["approved", "drafted"]),
    eq(auditEvents.state, "approved"),
  );
  const skipped = and(eq(replies.state, "dismissed"), eq(auditEvents.state, "dismissed"));
  return db
    .select({ by: auditEvents.personName, at: auditEvents.createdAt })
    .from(auditEvents)
    .where(
      and(
        eq(auditEvents.replyId, replies.id),
        eq(auditEvents.revision, shownRevision),
        sql`(${approved} or ${skipped})`,
      ),
    )
    .orderBy(desc(auditEvents.id))
    .limit(1)
    .as("decision");
}

function pageOf(db: Db, shop: Shop, { receivedFrom, receivedUntil }: HistoryExport, afterId: number | null) {
  const decision = decisionOf(db);
  const after = sql`(${replies.createdAt}, ${replies.id}) > ((select created_at from replies last where last.id = ${afterId}), ${afterId})`;
  const calls = sql`${modelCalls} where ${modelCalls.replyId} = ${replies.id}`;
  return db
    .select({
      reply: replies,
      title: products.title,
      draft: revisions,
      decidedBy: decision.by,
      decidedAt: decision.at,
      cost: sql`(select coalesce(sum(${modelCalls.costNanoroubles}), 0) from ${calls})`.mapWith(Number),
    })
    .from(replies)
    .leftJoin(products, productOfReply)
    .leftJoin(revisions, and(eq(revisions.replyId, replies.id), eq(revisions.number, shownRevision)))
    .leftJoinLateral(decision, sql`true`)
    .where(
      and(
        eq(replies.shopId, shop.id),
        receivedFrom ? gte(replies.createdAt, receivedFrom) : undefined,
        lt(replies.createdAt, receivedUntil),
        afterId === null ? undefined : after,
      ),
    )
    .orderBy(asc(replies.createdAt), asc(replies.id))
    .limit(ROWS_PER_PAGE);
}

export type HistoryRow = Awaited<ReturnType<typeof pageOf>>[number] & { shop: string };

/** Shop by shop, oldest first, from where the last part ended. Access is checked anew for each part. */
async function* rowsLeft({ db }: App, request: HistoryExport): AsyncGenerator<HistoryRow> {
  for (const shop of await shopsFor(db, request.personId, "decide")) {
    if (shop.id !== (request.shopId ?? shop.id) || shop.id < (request.lastShopId ?? 0)) continue;
    let afterId = shop.id === request.lastShopId ? request.lastReplyId : null;
    do {
      const page = await pageOf(db, shop, request, afterId);
      for (const row of page) yield { ...row, shop: shop.name };
      afterId = page[ROWS_PER_PAGE - 1]?.reply.id ?? null;
    } while (afterId !== null);
  }
}

function textBytes({ reply: { text, pros, cons, product, postedText }, draft }: HistoryRow): number {
  return Buffer.byteLength(text + pros + cons + product + (postedText ?? draft?.text ?? ""));
}

/** The rows of one workbook. The fields tell what it held once they have been read. */
export class HistoryPart {
  count = 0;
  more = false;
  #last?: HistoryRow;

  constructor(
    private readonly app: App,
    private readonly request: HistoryExport,
  ) {}

  async *rows(): AsyncGenerator<HistoryRow> {
    let bytes = 0;
    for await (const row of rowsLeft(this.app, this.request)) {
      this.app.stopping.throwIfAborted();
      this.more = this.count === MAX_BOT_ROWS || bytes > MAX_PART_TEXT_BYTES;
      if (this.more) return;
      bytes += textBytes(row);
      this.count++;
      this.#last = row;
      yield row;
    }
  }

  async recordSent(): Promise<void> {
    const { app, request } = this;
    if (!this.more) return endExport(app, request);
    const last = this.#last?.reply;
    await app.db
      .update(historyExports)
      .set({ partsSent: request.partsSent + 1, lastShopId: last?.shopId, lastReplyId: last?.id, tries: 0 })
      .where(eq(historyExports.id, request.id));
    app.wake("export", request.id);
  }
}
