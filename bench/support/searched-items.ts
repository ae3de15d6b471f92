// Simulated items for the search benchmark. Each joins a few sentences from a pool, so SQL can make a million quickly.

import { sql } from "drizzle-orm";
import { range } from "es-toolkit";
import { stemmerFor } from "../../src/db/queries/search.ts";
import { termsOf, wordsToStem } from "../../src/domain/search/terms.ts";
import { seeded } from "./random.ts";

const POOL = 10_000;
const PRODUCTS = 2000;
const USUAL =
  `не очень и в на за товар хороший отличный плохое ткань цвет размер размера качество качества пришел быстро упаковка
  понравилась рекомендую брак запах мягкая после стирки цена доставка удобный маленький большой ребенку подошел вернула`.split(
    /\s+/,
  );
const SYLLABLES = "ба ве ги до жу за ки ло му не по ру са ти фо ха це чи шу бро вла гри дро кла пре сти тра".split(" ");

/** Sentences of usual words and of 20,000 invented ones, the first of each far more often than the last. */
export async function makeSentences(db) {
  const { next, pick } = seeded(1);
  const invented = range(20_000).map(
    () => `${range(3).reduce((word) => word + pick(SYLLABLES), "")}${pick([..."кнт"])}`,
  );
  const skewed = (words, power) => words[Math.floor(words.length * next() ** power)];
  const words = (least) =>
    range(least + Math.floor(next() * 8)).map(() => (next() < 0.6 ? skewed(USUAL, 1.3) : skewed(invented, 4)));
  const sentences = range(POOL).map((n) => {
    const planted = [
      n % POOL === 77 && "полиняла",
      n % 100 === 3 && "швы",
      n % 5 === 0 && "зимняя",
      n % 5 === 1 && "летняя",
    ];
    return {
      n,
      text: [...words(4), ...planted.filter(Boolean)].join(" "),
      cons: words(1).join(" "),
      reply: ["Спасибо за отзыв!", ...words(10)].join(" "),
    };
  });
  const blank = {
    text: "",
    reply: "",
    draft: "",
    product: "",
    shopId: 0,
    kind: "review",
    rating: null,
    productId: null,
  };
  const stem = await stemmerFor(
    db,
    sentences.flatMap((one) => wordsToStem({ ...one, draft: one.cons })),
  );
  const terms = (part) => termsOf({ ...blank, ...part }, stem);
  const rows = sentences.map((one) => ({
    ...one,
    text_terms: terms({ text: one.text }),
    cons_terms: terms({ text: one.cons }),
    reply_terms: terms({ reply: one.reply }),
  }));
  const wordsOnly = (name) => sql.raw(`ts_delete(${name}::tsvector, array['#s0', '#kreview']) as ${name}`);
  await db.execute(sql`
    create table sentences as
    select n, text, cons, reply, ${wordsOnly("text_terms")}, ${wordsOnly("cons_terms")}, ${wordsOnly("reply_terms")}
    from json_to_recordset(${JSON.stringify(rows)}::text::json)
      as given (n int, text text, cons text, reply text, text_terms text, cons_terms text, reply_terms text)`);
  await db.execute(sql`alter table sentences add primary key (n)`);
  await db.execute(sql`analyze sentences`);
}

const drawn = (seed, count) => sql.raw(`(hashint8extended(i, ${seed}) & 2147483647) % ${count}`);

/** Items over two years, the same whenever they are asked for. */
const items = (from, to) => sql`(
  select i + 1 as id, a.text, b.cons, c.reply, a.text_terms, b.cons_terms, c.reply_terms,
    case when i % 10 = 0 then 'question' else 'review' end as kind,
    case when i % 10 > 0 then least(1 + ${drawn(4, 10)}, 5) end as rating,
    'sku' || ${drawn(5, PRODUCTS)} as product_id,
    timestamptz '2025-01-01' + make_interval(secs => ${drawn(6, 730 * 86_400)}) as written_at
  from generate_series(${from}::bigint, ${to - 1}::bigint) as i
    join sentences a on a.n = ${drawn(1, POOL)}
    join sentences b on b.n = ${drawn(2, POOL)}
    join sentences c on c.n = ${drawn(3, POOL)}) as item`;

/** With no triggers and no checks of keys, which would take minutes. */
function inBulk(db, statements) {
  return db.transaction(async (tx) => {
    await tx.execute(sql`set local session_replication_role = replica`);
    await tx.execute(sql`set local maintenance_work_mem = '512MB'`);
    await tx.execute(sql`set local work_mem = '64MB'`);
    for (const statement of statements) await tx.execute(statement);
  });
}

export function addItems(db, shopId, from, to) {
  return inBulk(db, [
    sql`
      insert into replies (id, shop_id, kind, external_id, product_id, product, rating, buyer_name, text, pros, cons, tags,
        photos, fingerprint, written_at, state, posted_text) overriding system value
      select id, ${shopId}, kind, id, product_id, 'Футболка', rating, 'Ольга', text, '', cons, '[]', '[]', '', written_at,
        'answered_elsewhere', reply
      from ${items(from, to)}`,
    sql`select setval(pg_get_serial_sequence('replies', 'id'), ${to})`,
  ]);
}

/** The entries that a worker would write for those items, joined from their sentences' terms. */
export async function addEntries(db, shopId, from, to) {
  const [{ index }] = await db.execute(sql`select pg_get_indexdef('search_entries_terms'::regclass) as index`);
  await inBulk(db, [
    sql`drop index search_entries_terms`,
    sql`
      insert into search_entries (reply_id, shop_id, written_at, terms)
      select id, ${shopId}, written_at, text_terms || cons_terms || reply_terms || array_to_tsvector(array_remove(
        array[${`#s${shopId}`}, '#k' || kind, '#r' || rating, '#p' || product_id, '@футболк'], null))
      from ${items(from, to)}`,
    sql.raw(index),
  ]);
}
