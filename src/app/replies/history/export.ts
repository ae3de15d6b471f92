import { and, asc, desc, eq, gte, inArray, lt, lte, or, type SQL, sql } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import { type Db, inSeconds, NOW } from "../../../db/database.ts";
import { correctionBegan, productOfReply } from "../../../db/queries/replies.ts";
import { type HistoryExport, historyExports } from "../../../db/schema/files.ts";
import { modelCalls } from "../../../db/schema/models.ts";
import { members } from "../../../db/schema/people.ts";
import { attempts, auditEvents, replies, revisions } from "../../../db/schema/replies.ts";
import { products } from "../../../db/schema/shops.ts";
import { IN_FLIGHT } from "../../../domain/replies/lifecycle.ts";
import { backoff, DAY } from "../../../domain/time.ts";
import { MAX_BOT_ROWS, MAX_PART_TEXT_BYTES } from "../../../tables/limits.ts";
import { Forbidden } from "../../access/actor.ts";
import { type Shop, shopsFor } from "../../access/rights.ts";
import { mutation, query } from "../../access/use-case.ts";
import type { App } from "../../app.ts";

export const EXPORT_PERIODS = ["week", "month", "last_month", "all"] as const;
export type ExportPeriod = (typeof EXPORT_PERIODS)[number];

const ROWS_PER_PAGE = 500;
const LONGEST_RETRY_SECONDS = 60;
const MOST_TRIES = 8;

/** Whose rows an export has, of which time, and where its last part ended. */
type Selection = Omit<HistoryExport, "id" | "partsSent" | "dueAt" | "tries">;
type PartEnd = Pick<Selection, "lastShopId" | "lastReplyId">;

function spanOf(period: ExportPeriod, timeZone: string): { receivedFrom: SQL | null; receivedUntil: SQL } {
  const monthBegan = (monthsAgo: number) =>
    sql`(date_trunc('month', now() at time zone ${timeZone}) - make_interval(months => ${monthsAgo})) at time zone ${timeZone}`;
  if (period === "last_month") return { receivedFrom: monthBegan(1), receivedUntil: monthBegan(0) };
  const receivedFrom = { week: inSeconds(-7 * DAY), month: inSeconds(-30 * DAY), all: null }[period];
  return { receivedFrom, receivedUntil: NOW };
}

/** A null `shopId` is all of the person's shops. A person has one export under way at a time. */
export const requestExport = mutation("decide", async (app, by, shopId: number | null, period: ExportPeriod) => {
  const { member } = by;
  if (shopId !== null) await by.shop(app.db, shopId, "decide");
  const [request] = await app.db
    .insert(historyExports)
    .values({ personId: member.id, shopId, ...spanOf(period, member.timeZone) })
    .onConflictDoNothing()
    .returning();

  return request ? "taken" : "busy";
});

/** The next workbook of the person's export, if one is due. */
export const nextExportPart = query("see", async (app, by) => {
  const [request] = await app.db
    .select()
    .from(historyExports)
    .where(and(eq(historyExports.personId, by.member.id), lte(historyExports.dueAt, NOW)));
  return request && new RequestedPart(app, request);
});

/** A workbook for a person who waits for it, so nothing is stored. `after` is the `end` of the part before. */
export const readExportPart = query(
  "decide",
  async (app, by, shopId: number | null, period: ExportPeriod, after?: PartEnd) => {
    const { member } = by;
    if (shopId !== null) await by.shop(app.db, shopId, "decide");
    const { receivedFrom: from, receivedUntil: until } = spanOf(period, member.timeZone);
    const asMoment = (moment: SQL | null) => sql`(${moment})::timestamptz`.mapWith((text) => new Date(text));
    const [span] = await app.db
      .select({ receivedFrom: asMoment(from), receivedUntil: asMoment(until) })
      .from(members)
      .where(eq(members.id, member.id));
    if (!span) throw new Forbidden();
    return new HistoryPart(app, {
      personId: member.id,
      shopId,
      ...span,
      lastShopId: null,
      lastReplyId: null,
      ...after,
    });
  },
);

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

function pageOf(db: Db, shop: Shop, { receivedFrom, receivedUntil }: Selection, afterId: number | null) {
  const decision = decisionOf(db);
  const after = sql`(${replies.createdAt}, ${replies.id}) > ((select created_at from replies last where last.id = ${afterId} and last.shop_id = ${shop.id}), ${afterId})`;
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
async function* rowsLeft({ db }: App, request: Selection): AsyncGenerator<HistoryRow> {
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
class HistoryPart<Request extends Selection> {
  count = 0;
  more = false;
  #last?: HistoryRow;

  constructor(
    protected readonly app: App,
    readonly request: Request,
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

  get end(): PartEnd {
    const last = this.#last?.reply;
    return { lastShopId: last?.shopId ?? null, lastReplyId: last?.id ?? null };
  }
}

/** A part of an export that is stored until it has been sent. */
class RequestedPart extends HistoryPart<HistoryExport> {
  async recordSent(): Promise<void> {
    const next = { partsSent: this.request.partsSent + 1, ...this.end, tries: 0 };
    await this.#change(this.more ? next : undefined);
  }

  /** False when it has failed too often, and is given up. */
  async retryLater(): Promise<boolean> {
    const { tries } = this.request;
    const again = tries < MOST_TRIES;
    await this.#change(
      again ? { dueAt: inSeconds(backoff(tries, LONGEST_RETRY_SECONDS)), tries: tries + 1 } : undefined,
    );
    return again;
  }

  /** With no changes, the export ends. */
  async #change(changes?: PgUpdateSetSource<typeof historyExports>): Promise<void> {
    const { db } = this.app;
    const itsRow = eq(historyExports.id, this.request.id);
    await (changes ? db.update(historyExports).set(changes).where(itsRow) : db.delete(historyExports).where(itsRow));
  }
}

export type { RequestedPart };
