// Puts both sides of a contradiction out of use until a person has looked at them.

import { and, eq, isNull, sql } from "drizzle-orm";
import { groupBy } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { lockShop } from "../../../db/queries/lock-shop.ts";
import { facts } from "../../../db/schema/facts.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import type { Clash } from "../../../domain/knowledge/conflicts.ts";
import type { Conflict, Entry } from "../../../domain/knowledge/entry.ts";
import { doubtFacts } from "./withdraw.ts";

function sidesOf({ entry, against }: Clash, product: string): { entry: Entry; conflict: Conflict }[] {
  if (typeof against === "string") return [{ entry, conflict: { product, passage: against } }];
  const naming = ({ id, answerVersion }: Entry) => ({ entryId: id, version: answerVersion });
  return [
    { entry, conflict: naming(against) },
    { entry: against, conflict: naming(entry) },
  ];
}

/** The caller holds the shop's lock. `product` names the card that a clash may quote. Returns the entries put in doubt. */
export async function recordClashes(tx: Db, shop: Shop, clashes: readonly Clash[], product: string) {
  const sides = clashes.flatMap((clash) => sidesOf(clash, product));
  const given = Object.values(groupBy(sides, ({ entry }) => entry.id)).map((own) => ({
    id: own[0]?.entry.id,
    version: own[0]?.entry.answerVersion,
    conflicts: own.map(({ conflict }) => conflict),
  }));
  if (given.length === 0) return [];
  // An entry that was corrected meanwhile, or that another draft has already reported, is left alone.
  const marked = await tx
    .update(facts)
    .set({ conflicts: sql`${facts.conflicts} || given.found` })
    .from(sql`(select id as entry_id, version as answer_seen, conflicts as found
      from jsonb_to_recordset(${JSON.stringify(given)}::text::jsonb) as listed (id bigint, version int, conflicts jsonb)) as given`)
    .where(
      and(
        eq(facts.id, sql`given.entry_id`),
        eq(facts.answerVersion, sql`given.answer_seen`),
        eq(facts.shopId, shop.id),
        isNull(facts.removedAt),
        sql`not ${facts.conflicts} @> given.found`,
      ),
    )
    .returning({ id: facts.id });
  await doubtFacts(tx, shop, marked, { why: "contradicted" });
  return marked;
}

export async function noteClashes(db: Db, shopId: number, clashes: readonly Clash[], product: string): Promise<void> {
  if (clashes.length === 0) return;
  await db.transaction(async (tx) => {
    const shop = await lockShop(tx, shopId);
    if (shop) await recordClashes(tx, shop, clashes, product);
  });
}
