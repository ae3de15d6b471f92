import { and, desc, eq, inArray, isNull, sql } from "drizzle-orm";
import { difference, uniq } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { currentRevision, notDeleted, productOfReply } from "../../../db/queries/replies.ts";
import { stemmerFor } from "../../../db/queries/search.ts";
import { replies, revisions } from "../../../db/schema/replies.ts";
import { searchBacklog, searchEntries } from "../../../db/schema/search.ts";
import { products, shops } from "../../../db/schema/shops.ts";
import { termsOf, wordsToStem } from "../../../domain/search/terms.ts";
import { searchedTexts } from "../../../domain/search/texts.ts";
import type { App, Wakeup } from "../../app.ts";

/** The embedded store has one session, which a batch keeps from everything else. */
const BATCH = 200;
const BATCHES_PER_JOB = 25;
const INDEXING_LOCK = 7_461_006;

/** One writer for a shop's entries, so that an older text is never written over a newer one. */
async function lockEntries(tx: Db, shopId: number): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(${INDEXING_LOCK}, ${shopId % 2 ** 31})`);
}

/** Those of the items that a search may find, each with its masked texts. */
export async function searchableItems(db: Db, ids: number[]) {
  const rows = await db
    .select({ item: replies, draft: revisions.text, title: products.title })
    .from(replies)
    .leftJoin(revisions, currentRevision)
    .leftJoin(products, productOfReply)
    .where(and(inArray(replies.id, ids), isNull(replies.expiredAt), notDeleted));
  return rows.map(({ item, draft, title }) => ({ item, title, texts: searchedTexts(item, draft) }));
}

export async function forgetItems(tx: Db, shopId: number, ids: number[]): Promise<void> {
  if (ids.length === 0) return;
  await lockEntries(tx, shopId);
  await tx.delete(searchEntries).where(inArray(searchEntries.replyId, ids));
}

/** Brings a batch of entries up to date, the latest arrivals first. False when the shop's backlog is empty. */
export function indexBatch(db: Db, shopId: number): Promise<boolean> {
  return db.transaction(async (tx) => {
    await lockEntries(tx, shopId);
    const next = tx
      .select({ row: sql`ctid` })
      .from(searchBacklog)
      .where(eq(searchBacklog.shopId, shopId))
      .orderBy(desc(searchBacklog.replyId))
      .limit(BATCH);
    const taken = await tx
      .delete(searchBacklog)
      .where(sql`ctid = any(array${next})`)
      .returning({ id: searchBacklog.replyId });
    if (taken.length === 0) return false;
    const ids = uniq(taken.map(({ id }) => id));
    const items = (await searchableItems(tx, ids)).map(({ item, texts }) => ({ ...item, ...texts }));
    const stem = await stemmerFor(tx, items.flatMap(wordsToStem));
    const entries = items.map((item) => ({ id: item.id, at: item.writtenAt, terms: termsOf(item, stem) }));
    await tx.execute(sql`
      insert into ${searchEntries} (reply_id, shop_id, written_at, terms)
      select id, ${shopId}, at, terms::tsvector
      from json_to_recordset(${JSON.stringify(entries)}::text::json) as entry (id bigint, at timestamptz, terms text)
      on conflict (reply_id) do update set written_at = excluded.written_at, terms = excluded.terms
      where (search_entries.written_at, search_entries.terms) <> (excluded.written_at, excluded.terms)`);
    const kept = items.map(({ id }) => id);
    await forgetItems(tx, shopId, difference(ids, kept));
    return taken.length === BATCH;
  });
}

/** One probe of the index for each shop. */
export function shopsToIndex(db: Db, among?: number[]): Promise<Wakeup[]> {
  const first = db
    .select({ id: searchBacklog.replyId })
    .from(searchBacklog)
    .where(eq(searchBacklog.shopId, shops.id))
    .orderBy(desc(searchBacklog.replyId))
    .limit(1)
    .as("first");
  return db
    .select({ id: shops.id })
    .from(shops)
    .crossJoinLateral(first)
    .where(and(isNull(shops.deletedBy), among && inArray(shops.id, among)));
}

/** Stops after a while, so that one shop's history does not hold up the others' new items. */
export async function indexShop(app: App, shopId: number): Promise<void> {
  for (let batch = 0; batch < BATCHES_PER_JOB && !app.stopping.aborted; batch++) {
    if (!(await indexBatch(app.db, shopId))) return;
  }
}
