import { and, eq, inArray, sql } from "drizzle-orm";
import { groupBy, uniq } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import type { Person } from "../../../db/queries/apply-event.ts";
import { asEntry, ENTRY_COLUMNS, isCurrent } from "../../../db/queries/facts.ts";
import { facts, scopeKey, wordingKey } from "../../../db/schema/facts.ts";
import { replies } from "../../../db/schema/replies.ts";
import { products, type Shop } from "../../../db/schema/shops.ts";
import { type Clash, clashesAmong, isKnown } from "../../../domain/knowledge/conflicts.ts";
import type { NewEntry } from "../../../domain/knowledge/entry.ts";
import { recordClashes } from "./clashes.ts";
import { isOneOfIds } from "./open-conflicts.ts";
import { redraftAbout } from "./redraft-questions.ts";
import { shelfDaysOf } from "./shelf-life.ts";
import { noteChange } from "./withdraw.ts";

/** A new entry is compared with this many of its scope. A clash with another is found when a draft meets both. */
const MOST_COMPARED = 1000;
/** A third entry must not be used merely because the two that it contradicts already wait for a person. */
const isVouchedOrDisputed = sql`(${facts.doubtedAt} is null or ${facts.conflicts} <> '[]')`;

/** Finds the exact contradictions of these entries with others of their scope, and with their product's card. */
export async function checkForClashes(tx: Db, shop: Shop, changed: readonly { id: number }[]): Promise<number[]> {
  const ids = changed.map(({ id }) => id);
  const nearby = sql`select found.id from (select distinct scope from facts where ${isOneOfIds(facts.id, ids)}) as own, lateral (
    select id from facts where shop_id = ${shop.id} and scope = own.scope and removed_at is null limit ${MOST_COMPARED}) as found
    union select id from facts where ${isOneOfIds(facts.id, ids)}`;
  const rows = await tx
    .select({ ...ENTRY_COLUMNS, scope: facts.scope })
    .from(facts)
    .leftJoin(replies, eq(replies.id, facts.replyId))
    .where(and(sql`${facts.id} in (${nearby})`, isCurrent, isVouchedOrDisputed))
    .orderBy(facts.id);
  const productIds = uniq(rows.flatMap(({ productId }) => productId ?? []));
  const cards = await tx
    .select()
    .from(products)
    .where(and(eq(products.shopId, shop.id), inArray(products.productId, productIds)));
  const cardOf = new Map(cards.map((card) => [card.productId, card]));

  const isChanged = new Set(ids);
  const isOfChanged = ({ entry, against }: Clash) =>
    isChanged.has(entry.id) || (typeof against !== "string" && isChanged.has(against.id));
  const doubted: { id: number }[] = [];
  for (const group of Object.values(groupBy(rows, ({ scope }) => scope))) {
    const { card = "", title = "" } = cardOf.get(group[0]?.productId ?? "") ?? {};
    const clashes = clashesAmong(group.map(asEntry), { card, product: title }).filter(
      (clash) => isOfChanged(clash) && !isKnown(clash),
    );
    doubted.push(...(await recordClashes(tx, shop, clashes, title)));
  }
  return doubted.map(({ id }) => id);
}

/** The id of the shop's entry that `saveEntries` would take for this one. */
export async function twinOf(db: Db, shop: Shop, entry: NewEntry): Promise<number | undefined> {
  const text = (part: keyof NewEntry) => sql`${entry[part]}::text`;
  const [twin] = await db
    .select({ id: facts.id })
    .from(facts)
    .where(sql`shop_id = ${shop.id} and scope = ${scopeKey(text("productId"), text("brand"), text("category"))}
      and ${wordingKey(facts.question, facts.answer)} = ${wordingKey(text("question"), text("answer"))} and removed_at is null
      and (kind, topic, article) is not distinct from (${text("kind")}, ${text("topic")}, ${text("article")})`)
    .limit(1);
  return twin?.id;
}

export interface Saved {
  /** Without those that the shop already had. */
  added: { id: number; expires: boolean }[];
  /** The ids of the entries, new or old, that a contradiction has put out of use. */
  doubted: number[];
}

/**
 * Adds a few thousand entries at most, each of which has passed `faultOf`. One that the shop has, in any letter case, is left
 * as it is. The caller holds the shop's lock, and has checked who may declare what. `by` is absent for the command line.
 */
export async function saveEntries(tx: Db, shop: Shop, entries: readonly NewEntry[], by?: Person): Promise<Saved> {
  const rows = entries.map((entry, place) => ({ ...entry, place, days: shelfDaysOf(entry) }));
  const inserted = await tx.execute<{ id: string; product_id: string | null; expires: boolean }>(sql`
    with given as (
      select *, ${scopeKey(sql`"productId"`, sql`brand`, sql`category`)} as scope, ${wordingKey(sql`question`, sql`answer`)} as wording
      from jsonb_to_recordset(${JSON.stringify(rows)}::text::jsonb) as listed (place int, kind text, "productId" text, brand text,
        category text, topic text, article text, question text, answer text, days int)
    ), fresh as (
      select distinct on (scope, wording, kind, topic, article) * from given where not exists (
        select from facts where shop_id = ${shop.id} and ${wordingKey(sql`facts.question`, sql`facts.answer`)} = given.wording
          and facts.scope = given.scope and (facts.kind, facts.topic, facts.article) is not distinct from (given.kind, given.topic, given.article)
          and removed_at is null)
      order by scope, wording, kind, topic, article, place
    )
    insert into facts (shop_id, kind, product_id, product, brand, category, topic, article, question, answer, expires_at)
    select ${shop.id}, kind, "productId", (select title from products where shop_id = ${shop.id} and product_id = "productId"),
      brand, category, topic, article, question, answer, now() + make_interval(days => days)
    from fresh order by place returning id, product_id, expires_at is not null as expires`);
  const added = inserted.map(({ id, expires }) => ({ id: Number(id), expires }));
  if (added.length === 0) return { added, doubted: [] };

  await noteChange(tx, added, "added", by);
  const doubted = await checkForClashes(tx, shop, added);
  const about = inserted.map((row) => ({ productId: row.product_id }));
  await redraftAbout(tx, shop.id, about);
  return { added, doubted };
}
