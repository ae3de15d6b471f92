import { and, count, desc, eq, getTableColumns, gt, isNotNull, isNull, lte, type SQL, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import { type Db, NOW } from "../../../db/database.ts";
import { asEntry, isInForce } from "../../../db/queries/facts.ts";
import { factHistory, facts, type StoredFact } from "../../../db/schema/facts.ts";
import { replies } from "../../../db/schema/replies.ts";
import { products, type Shop, shops } from "../../../db/schema/shops.ts";
import { lowered, searchable } from "../../../db/text-search.ts";
import { type EntryKind, isPlaced } from "../../../domain/knowledge/entry.ts";
import type { Standing } from "../../../domain/knowledge/standings.ts";
import { readTopic } from "../../../domain/knowledge/topics.ts";
import { Forbidden } from "../../access/actor.ts";
import type { Caller } from "../../access/caller.ts";
import { query, shopQuery } from "../../access/use-case.ts";
import { fingerprint } from "../../fingerprint.ts";
import { readConflicts } from "./open-conflicts.ts";
import { allWordsOf, LONGEST_QUERY, saleOf } from "./products.ts";

const FACTS_PER_PAGE = 8;
const ROWS_PER_STATEMENT = 1000;
const MOST_HISTORY = 100;

export interface Filter {
  shopId?: number;
  kind?: EntryKind;
  /** Without one, all but the removed. */
  standing?: Standing;
  productId?: string;
  /** Words of the entry or of its product's name in any form, an article, a topic, or the entry's number. */
  words?: string;
}

const isKept = isNull(facts.removedAt);
const HAS_STANDING: Record<Standing, SQL | undefined> = {
  in_use: isInForce,
  doubted: and(isKept, isNotNull(facts.doubtedAt)),
  expired: and(isKept, isNull(facts.doubtedAt), lte(facts.expiresAt, NOW)),
  removed: isNotNull(facts.removedAt),
};

function standingOf({ removedAt, doubtedAt, expiresAt }: StoredFact): Standing {
  if (removedAt) return "removed";
  if (doubtedAt) return "doubted";
  return expiresAt && expiresAt <= new Date() ? "expired" : "in_use";
}

/** An answer makes no sense without its question, which a removed fact loses once the buyer's words have expired. */
export const isRestorable = ({ removedAt, question, replyId }: StoredFact) =>
  removedAt !== null && (question !== "" || replyId === null);

export const mayDeclare = (by: Pick<Caller, "may">, entry: { kind: EntryKind }) => !isPlaced(entry) || by.may("manage");

/** Tells a shop's own export from one of another installation, whose entries have the same ids. */
export const originOf = ({ id, createdAt }: Pick<Shop, "id" | "createdAt">) =>
  `shop-${fingerprint([id, createdAt], 8)}`;

/** The entry's number that these words may be, or 0. */
const numberIn = (words = "") => Number(/^[№#]?\s*(\d{1,15})$/.exec(words.trim())?.[1] ?? 0);

/** Each way to match is a query of its own, so that each can use its index. */
function matches(written: string, visible: SQL | undefined, standing?: Standing): SQL {
  const words = written.trim().slice(0, LONGEST_QUERY);
  const number = numberIn(words);
  const [sought, name] = [allWordsOf(words), words.toLowerCase()];
  const own = sql`shop_id in (select id from shops where ${visible})`;
  const among = sql`select id from facts where ${own} and ${standing === "removed" ? HAS_STANDING.removed : isKept}`;
  return sql`${facts.id} in (${among} and search @@ ${sought}
    union ${among} and (id = ${number} or ${words} in (product_id, article) or topic = ${readTopic(name)}
      or ${lowered(sql`${words}::text`)} in (${lowered(sql`brand`)}, ${lowered(sql`category`)}))
    union ${among} and (shop_id, product_id) in (
      select shop_id, product_id from products where ${own} and ${searchable(sql`title`)} @@ ${sought}))`;
}

function meets(by: Caller, { shopId, kind, standing, productId, words }: Filter) {
  const visible = and(by.shops("decide"), shopId === undefined ? undefined : eq(shops.id, shopId));
  return and(
    sql`${facts.shopId} in (select id from shops where ${visible})`,
    standing ? HAS_STANDING[standing] : isKept,
    kind && eq(facts.kind, kind),
    productId === undefined ? undefined : eq(facts.productId, productId),
    words?.trim() ? matches(words, visible, standing) : undefined,
  );
}

const recommended = alias(products, "recommended");

/** The entries whose ids `chosen` selects, in no order, with their texts as drafts get them. */
export async function readListed(db: Db, chosen: SQL) {
  const { search: _, ...columns } = getTableColumns(facts);
  const rows = await db
    .select({
      fact: columns,
      shop: { id: shops.id, name: shops.name, marketplace: shops.marketplace, createdAt: shops.createdAt },
      connected: sql<boolean>`${shops.sealedToken} is not null`,
      title: products.title,
      recommended: { title: recommended.title, onSale: recommended.onSale, fetchedAt: recommended.fetchedAt },
      product: replies.product,
      buyerName: replies.buyerName,
      author: sql<string | null>`(select person_name from fact_history
        where fact_id = facts.id and change = 'added' order by id limit 1)`,
    })
    .from(facts)
    .innerJoin(shops, eq(shops.id, facts.shopId))
    .leftJoin(replies, eq(replies.id, facts.replyId))
    .leftJoin(products, and(eq(products.shopId, facts.shopId), eq(products.productId, facts.productId)))
    .leftJoin(recommended, and(eq(recommended.shopId, facts.shopId), eq(recommended.productId, facts.article)))
    .where(sql`${facts.id} in (${chosen})`);
  const conflictsOf = await readConflicts(
    db,
    rows.map(({ fact }) => fact).filter(({ doubtedAt }) => doubtedAt),
  );
  return rows.map(({ shop, connected, title, recommended, product, buyerName, author, ...row }) => {
    const fact = { ...row.fact, search: null };
    const asUsed = (answer: string) => asEntry({ ...fact, answer, doubted: false, product, buyerName }).answer;
    return {
      ...fact,
      answer: asUsed(fact.answer),
      proposedAnswer: fact.proposedAnswer && asUsed(fact.proposedAnswer),
      product: title || fact.product,
      shop: shop.name,
      marketplace: shop.marketplace,
      origin: originOf(shop),
      /** Null for the command line. */
      author,
      standing: standingOf(fact),
      restorable: isRestorable(fact),
      sale: fact.article === null ? null : saleOf(connected, recommended),
      articleTitle: recommended?.title ?? "",
      against: fact.doubtedAt && !fact.removedAt ? conflictsOf(fact) : [],
    };
  });
}
export type ListedFact = Awaited<ReturnType<typeof readListed>>[number];

/** Why a search for a number did not give its entry: it is removed, or the person has none and nothing else was found. */
async function missedNumber(db: Db, by: Caller, { words, standing }: Filter, total: number) {
  const id = numberIn(words);
  if (id === 0) return undefined;
  const [entry] = await db
    .select({ version: facts.version, removedAt: facts.removedAt })
    .from(facts)
    .innerJoin(shops, eq(shops.id, facts.shopId))
    .where(and(eq(facts.id, id), by.shops("decide")));
  if (!entry) return total === 0 ? ({ why: "unknown", id } as const) : undefined;
  return entry.removedAt && standing !== "removed"
    ? ({ why: "removed", id, version: entry.version } as const)
    : undefined;
}

/** One page of the entries that a person may see, newest first. Pages count from 0, and one past the end is the last. */
export const listFacts = query(
  "decide",
  async ({ db }, by, wanted: number, filter: Filter = {}, size: number = FACTS_PER_PAGE) => {
    if (filter.shopId !== undefined) await by.shop(db, filter.shopId, "decide");
    const counted = async (which: Filter) =>
      (await db.select({ total: count() }).from(facts).where(meets(by, which)))[0]?.total ?? 0;
    const total = await counted(filter);
    const page = Math.max(Math.min(wanted, Math.ceil(total / size) - 1), 0);
    const found = await readListed(
      db,
      sql`select id from facts where ${meets(by, filter)} order by id desc limit ${size} offset ${page * size}`,
    );
    return {
      total,
      page,
      more: (page + 1) * size < total,
      doubted: await counted({ shopId: filter.shopId, standing: "doubted" }),
      missed: await missedNumber(db, by, filter, total),
      facts: found.sort((one, other) => other.id - one.id),
    };
  },
);
export type FactPage = Awaited<ReturnType<typeof listFacts>>;

/** All of a shop's entries that meet a filter, oldest first. They are read as they are asked for. */
export const allFacts = shopQuery("decide", async function* ({ db }, by, shop, filter: Filter = {}) {
  const which = meets(by, { ...filter, shopId: shop.id });
  for (let last = 0; ; ) {
    const next = sql`select id from facts where ${and(which, gt(facts.id, last))} order by id limit ${ROWS_PER_STATEMENT}`;
    const found = (await readListed(db, next)).sort((one, other) => one.id - other.id);
    yield* found;
    if (found.length < ROWS_PER_STATEMENT) return;
    last = found.at(-1)?.id ?? last;
  }
});

/** An entry with its latest changes, newest first. */
export const factView = query("decide", async ({ db }, by, factId: number) => {
  const [found] = await readListed(db, sql`${factId}::bigint`);
  if (!found) throw new Forbidden();
  await by.shop(db, found.shopId, "decide");
  const history = await db
    .select()
    .from(factHistory)
    .where(eq(factHistory.factId, factId))
    .orderBy(desc(factHistory.id))
    .limit(MOST_HISTORY);
  return { ...found, history, changeable: mayDeclare(by, found) };
});
export type FactView = Awaited<ReturnType<typeof factView>>;
