// Finds the entries that may help with one message. The model that writes the reply chooses among them.

import { and, eq, type SQL, sql } from "drizzle-orm";
import { sortBy, sumBy, uniqBy } from "es-toolkit";
import { breadthOf, type Entry } from "../../domain/knowledge/entry.ts";
import { IN_PROMPT, type Knowledge } from "../../domain/knowledge/offer.ts";
import { searchTerms } from "../../domain/knowledge/search-terms.ts";
import type { Db } from "../database.ts";
import { prepared } from "../prepared.ts";
import { facts, scopeKey, scopeWord } from "../schema/facts.ts";
import { replies } from "../schema/replies.ts";
import type { Shop } from "../schema/shops.ts";
import { anyForm } from "../text-search.ts";
import { asEntry, ENTRY_COLUMNS, isCurrent } from "./facts.ts";

/** A word that more entries have than this says little, and reading them all would cost the most. */
const MOST_HITS = 200;
const MOST_FOUND = 30;
const MOST_ON_TOPIC = 8;

const given = (name: string, type: string) => sql`${sql.placeholder(name)}::${sql.raw(type)}`;
const [SHOP, KINDS, PRODUCT] = [given("shopId", "bigint"), given("kinds", "text[]"), given("productId", "text")];
const NONE = sql`null::text`;

const SCOPES = sql`(select distinct unnest(array[${scopeKey(PRODUCT, NONE, NONE)}, ${scopeKey(NONE, given("brand", "text"), NONE)},
  ${scopeKey(NONE, NONE, given("category", "text"))}, 'shop']) as scope)`;

/** With no token there is nothing to ask of an article, and the owner's word stands. */
const isOnSale = sql`(${given("unchecked", "boolean")} or exists (select from products
  where shop_id = ${SHOP} and product_id = facts.article and on_sale and fetched_at > now() - interval '1 day'))`;
const isCandidate = sql`${isCurrent} and (doubted_at is null or conflicts <> '[]')
  and (article is null or article is distinct from ${PRODUCT} and ${isOnSale})`;

/** `ranked` gives each entry's `id` and `score`. */
function entriesAmong(ranked: SQL) {
  const statement = prepared((db) =>
    db
      .select({ ...ENTRY_COLUMNS, score: sql<number>`ranked.score::float` })
      .from(facts)
      .innerJoin(sql`(${ranked}) as ranked`, sql`ranked.id = ${facts.id}`)
      .leftJoin(replies, eq(replies.id, facts.replyId)),
  );
  return async (db: Db, values: Record<string, unknown>): Promise<Entry[]> => {
    const found = sortBy(await statement(db, values), [({ score }) => -score, breadthOf, ({ id }) => -id]);
    return found.map(({ score: _, ...entry }) => asEntry(entry));
  };
}

/** The first few of each scope and kind, read in the order of the index `facts_scope`. */
const firstOfEach = (most: number, condition?: SQL) => sql`
  ${SCOPES} as about, unnest(${KINDS}) as wanted (kind), lateral (
    select id from facts where shop_id = ${SHOP} and scope = about.scope and kind = wanted.kind and ${and(isCandidate, condition)}
    order by topic desc, id desc limit ${sql.raw(`${most}`)}) as found`;

const inScope = entriesAmong(sql`select id, 0 as score from ${firstOfEach(IN_PROMPT.entries + 1)}`);

/**
 * A rare word counts for more than a common one. Neighbouring words are also sought together, since each may be common.
 * Scores are added exactly, or the order of equals would depend on the plan, and a retry would pay for another prompt.
 */
const bestMatches = entriesAmong(sql`
  with scopes as (select string_agg(${scopeWord(SHOP, sql`scope`)}, ' | ')::tsquery as query from ${SCOPES} as about),
  words as materialized (
    select place, query from unnest(${given("forms", "text[]")}) with ordinality as word (forms, place),
      lateral (select ${anyForm(sql`forms`)} as query) as stems
    where query is not null
  ), widened as (
    select place, coalesce(query || nullif((${given("beginnings", "text[]")})[place] || ':*', ':*')::tsquery, query) as query from words
  ), probes as materialized (
    select row_number() over () as probe, query && (select query from scopes) as query
    from (select query from widened union all select query && lead(query) over (order by place) from words) as each
    where query is not null
  ), hits as (
    select id, 1 / ln(1 + count(*) over (partition by probe)) as score from probes, lateral (
      select id from facts where search @@ probes.query and kind = any(${KINDS}) and ${isCandidate} limit ${sql.raw(`${MOST_HITS}`)}) as hit
    union all
    select id, 0.5 from unnest(${given("topics", "text[]")}) as raised (topic), ${firstOfEach(MOST_ON_TOPIC, sql`topic = raised.topic`)}
  )
  select id, sum(score::numeric) as score from hits group by id order by 2 desc, id desc limit ${sql.raw(`${MOST_FOUND}`)}`);

const fitsInPrompt = (entries: readonly Entry[]) =>
  entries.length <= IN_PROMPT.entries &&
  sumBy(entries, ({ question, answer }) => question.length + answer.length) <= IN_PROMPT.characters;

export interface About {
  productId: string | null;
  brand?: string;
  category?: string;
}

/**
 * All that a shop knows of a product, if that fits in a prompt, or else the entries that best match the buyer's words.
 * With `readOnce`, for a report that asks several times, what does not depend on the words is not read again.
 */
export function knowledgeOf(
  db: Db,
  shop: Shop,
  { productId, brand, category }: About,
  { readOnce = false } = {},
): Knowledge {
  const byKinds = new Map<string, Entry[]>();
  return async ({ kinds, words, topics }) => {
    if (kinds.length === 0) return [];
    const about = { productId, brand: brand || null, category: category || null };
    const values = { ...about, kinds, shopId: shop.id, unchecked: shop.sealedToken === null };
    const first = byKinds.get(`${kinds}`) ?? (await inScope(db, values));
    if (readOnce) byKinds.set(`${kinds}`, first);
    if (fitsInPrompt(first)) return first;
    const matches = await bestMatches(db, { ...values, ...searchTerms(words), topics: topics ?? [] });
    return uniqBy(
      [...matches, ...first.slice(0, 2 * IN_PROMPT.entries), ...first.filter(({ kind }) => kind === "action")],
      ({ id }) => id,
    );
  };
}
