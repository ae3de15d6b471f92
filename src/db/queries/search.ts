import { and, desc, eq, gte, lt, type SQL, sql } from "drizzle-orm";
import { uniq } from "es-toolkit";
import { addDays, type Days } from "../../domain/days.ts";
import type { Stemmer } from "../../domain/search/words.ts";
import type { Db } from "../database.ts";
import { searchEntries } from "../schema/search.ts";
import { searchable } from "../text-search.ts";

/** A stop word is its own stem: Postgres's list has «не», «без» and «хорошо», which matter in a review. */
export async function stemmerFor(db: Db, words: string[]): Promise<Stemmer> {
  const rows = await db.execute<{ word: string; stems: string[] }>(sql`
    select word, to_json(tsvector_to_array(${searchable(sql`word`)})) as stems
    from json_array_elements_text(${JSON.stringify(uniq(words))}::text::json) as word`);
  const known = new Map(rows.map(({ word, stems }) => [word, stems.length === 1 ? stems[0] : word]));
  return (word) => known.get(word) ?? word;
}

/** A search in one shop. `terms` is a `tsquery` that names the shop too. */
export interface ShopSearch {
  shop: { id: number; timeZone: string };
  terms: string;
  days?: Days;
}

/** An item's place in the order of results. */
export interface Place {
  writtenAt: Date;
  replyId: number;
}

/** Of so many newest items for each one wanted, a word in 0.5% of items fills the page. */
const RECENT_PER_WANTED = 200;

const { replyId, shopId, writtenAt, terms } = searchEntries;

function within(time: SQL, { shop, days }: ShopSearch, after?: Place): SQL | undefined {
  const start = (day: string) => sql`${day}::text::timestamp at time zone ${shop.timeZone}`;
  return and(
    days && gte(time, start(days.from)),
    days && lt(time, start(addDays(days.to, 1))),
    after && sql`(${time}, reply_id) < (${after.writtenAt.toISOString()}::timestamptz, ${after.replyId})`,
  );
}

/** `offset 0` keeps the order and the period out of this scan, so that only the text index can serve it. */
const matching = (query: string) =>
  sql`(select reply_id, written_at from ${searchEntries} where ${terms} @@ ${query}::tsquery offset 0) as matching`;

/** Postgres can't tell how many rows a query with many forms matches, and would scan the table on a high guess. */
export function onIndexes<Result>(db: Db, read: (tx: Db) => Promise<Result>): Promise<Result> {
  return db.transaction(async (tx) => {
    await tx.execute(sql`set local enable_seqscan = off`);
    return read(tx);
  });
}

/**
 * The text index gives matches in no order, so a common word would have all of its matches read and sorted. The newest
 * items are therefore tried first, and the index is for words that are too rare to fill a page from them.
 */
export async function newestMatches(tx: Db, search: ShopSearch, wanted: number, after?: Place): Promise<Place[]> {
  const time = sql`written_at`;
  const newest = (from: SQL, where: SQL | undefined) =>
    tx
      .select({ replyId: sql`reply_id`.mapWith(Number), writtenAt: sql`written_at`.mapWith(writtenAt) })
      .from(from)
      .where(where)
      .orderBy(sql`written_at desc, reply_id desc`)
      .limit(wanted);
  const recent = tx
    .select()
    .from(searchEntries)
    .where(and(eq(shopId, search.shop.id), within(time, search, after)))
    .orderBy(desc(writtenAt), desc(replyId))
    .limit(RECENT_PER_WANTED * wanted);
  const found = await newest(sql`${recent} as recent`, sql`terms @@ ${search.terms}::tsquery`);
  return found.length === wanted ? found : newest(matching(search.terms), within(time, search, after));
}

export async function countMatches(tx: Db, search: ShopSearch): Promise<number> {
  const [row] = await tx
    .select({ count: sql`count(*)`.mapWith(Number) })
    .from(matching(search.terms))
    .where(within(sql`written_at`, search));
  return row?.count ?? 0;
}

export async function hasMatch(tx: Db, query: string): Promise<boolean> {
  return (await tx.execute(sql`select from ${matching(query)} limit 1`)).length > 0;
}
