import { and, asc, desc, eq, inArray, lte, or, type SQL, sql } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import { type Db, inSeconds, NOW } from "../../../db/database.ts";
import { correctionBegan, productOfReply } from "../../../db/queries/replies.ts";
import { type HistoryExport, historyExports } from "../../../db/schema/files.ts";
import { modelCalls } from "../../../db/schema/models.ts";
import { members } from "../../../db/schema/people.ts";
import { attempts, auditEvents, replies, revisions } from "../../../db/schema/replies.ts";
import { products } from "../../../db/schema/shops.ts";
import { EXPORT_KINDS, type ExportKind } from "../../../domain/history.ts";
import { IN_FLIGHT } from "../../../domain/replies/lifecycle.ts";
import { backoff, DAY } from "../../../domain/time.ts";
import { MAX_BOT_ROWS, MAX_PART_TEXT_BYTES } from "../../../tables/limits.ts";
import { Forbidden } from "../../access/actor.ts";
import { shopsFor } from "../../access/rights.ts";
import { mutation, query } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { claimsPage, inPeriod, messagesPage, type PageRequest } from "./export-cases.ts";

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
  async (app, by, shopId: number | null, period: ExportPeriod, after?: PartEnd, kind: ExportKind = "replies") => {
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
      kind,
      ...span,
      ...START,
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

function repliesPage(db: Db, request: PageRequest) {
  const { shopId, afterId, limit } = request;
  const decision = decisionOf(db);
  const after = sql`(${replies.createdAt}, ${replies.id}) > ((select created_at from replies last where last.id = ${afterId} and last.shop_id = ${shopId}), ${afterId})`;
  const calls = sql`${modelCalls} where ${modelCalls.replyId} = ${replies.id}`;
  return db
    .select({
      id: replies.id,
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
    .where(and(eq(replies.shopId, shopId), inPeriod(replies.createdAt, request), afterId === null ? undefined : after))
    .orderBy(asc(replies.createdAt), asc(replies.id))
    .limit(limit);
}

interface Rows {
  replies: Awaited<ReturnType<typeof repliesPage>>[number];
  chats: Awaited<ReturnType<typeof messagesPage>>[number];
  claims: Awaited<ReturnType<typeof claimsPage>>[number];
}
export type HistoryRow<Kind extends ExportKind = "replies"> = Rows[Kind] & { shop: string; shopId: number };

/** How each kind's rows are read, and the text that counts towards a workbook's size. */
const SOURCES: {
  [Kind in ExportKind]: { page(db: Db, request: PageRequest): Promise<Rows[Kind][]>; text(row: Rows[Kind]): string };
} = {
  replies: {
    page: repliesPage,
    text: ({ reply: { text, pros, cons, product, postedText }, draft }) =>
      text + pros + cons + product + (postedText ?? draft?.text ?? ""),
  },
  chats: { page: messagesPage, text: ({ text, product }) => text + product },
  claims: { page: claimsPage, text: ({ text, product, decision }) => text + product + (decision?.comment ?? "") },
};

/** Shop by shop, from where the last part ended. Access is checked anew for each part. */
async function* rowsLeft<Kind extends ExportKind>(
  { db }: App,
  kind: Kind,
  request: Selection,
  limit = ROWS_PER_PAGE,
): AsyncGenerator<HistoryRow<Kind>> {
  for (const shop of await shopsFor(db, request.personId, "decide")) {
    if (shop.id !== (request.shopId ?? shop.id) || shop.id < (request.lastShopId ?? 0)) continue;
    let afterId = shop.id === request.lastShopId ? request.lastReplyId : null;
    do {
      const page: Rows[Kind][] = await SOURCES[kind].page(db, { ...request, shopId: shop.id, afterId, limit });
      for (const row of page) yield { ...row, shop: shop.name, shopId: shop.id };
      afterId = page[limit - 1]?.id ?? null;
    } while (afterId !== null);
  }
}

const START: PartEnd = { lastShopId: null, lastReplyId: null };

/** The rows of one workbook. The fields tell what it held once they have been read. */
class HistoryPart<Request extends Selection = Selection> {
  count = 0;
  more = false;
  end = START;

  constructor(
    protected readonly app: App,
    readonly request: Request,
  ) {}

  /** `kind` is the request's. Naming it gives the rows their type. */
  async *rows<Kind extends ExportKind>(kind: Kind): AsyncGenerator<HistoryRow<Kind>> {
    let bytes = 0;
    for await (const row of rowsLeft(this.app, kind, this.request)) {
      this.app.stopping.throwIfAborted();
      this.more = this.count === MAX_BOT_ROWS || bytes > MAX_PART_TEXT_BYTES;
      if (this.more) return;
      bytes += Buffer.byteLength(SOURCES[kind].text(row));
      this.count++;
      this.end = { lastShopId: row.shopId, lastReplyId: row.id };
      yield row;
    }
  }
}

/** A part of an export that is stored until it has been sent. */
class RequestedPart extends HistoryPart<HistoryExport> {
  /** The first of the later kinds that has any rows. */
  async nextKind(): Promise<ExportKind | undefined> {
    for (const kind of EXPORT_KINDS.slice(EXPORT_KINDS.indexOf(this.request.kind) + 1)) {
      for await (const _ of rowsLeft(this.app, kind, { ...this.request, ...START }, 1)) return kind;
    }
    return undefined;
  }

  async recordSent(): Promise<void> {
    if (this.more) return this.#change({ partsSent: this.request.partsSent + 1, ...this.end, tries: 0 });
    const kind = await this.nextKind();
    await this.#change(kind && { kind, partsSent: 0, ...START, tries: 0 });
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

export type { HistoryPart, RequestedPart };
