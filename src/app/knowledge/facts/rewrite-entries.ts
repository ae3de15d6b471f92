import { sql } from "drizzle-orm";
import { isEqual } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import type { Person } from "../../../db/queries/apply-event.ts";
import type { StoredFact } from "../../../db/schema/facts.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import type { NewEntry } from "../../../domain/knowledge/entry.ts";
import { tidyEntry } from "../../../domain/knowledge/fields.ts";
import { holdFirstAnswer } from "./follow-answers.ts";
import { redraftAbout } from "./redraft-questions.ts";
import { checkForClashes } from "./save-entries.ts";
import { shelfDaysOf } from "./shelf-life.ts";
import { noteChange, releaseOpponents, voidDraftsOn } from "./withdraw.ts";

export interface Rewrite {
  before: StoredFact;
  after: NewEntry;
}

export const isSameEntry = (one: NewEntry, other: NewEntry) => isEqual(tidyEntry(one), tidyEntry(other));

/**
 * Corrects a few thousand entries at most, each of which has passed `faultOf`, and puts them in use. The caller holds the
 * shop's lock, and has checked who may declare what.
 */
export async function rewriteEntries(tx: Db, shop: Shop, rewrites: readonly Rewrite[], by?: Person): Promise<void> {
  if (rewrites.length === 0) return;
  const rows = rewrites.map(({ before, after }) => ({ ...after, id: before.id, days: shelfDaysOf(after) }));
  await tx.execute(sql`
    update facts set kind = given.kind, product_id = given."productId", brand = given.brand, category = given.category,
      topic = given.topic, article = given.article, question = given.question, answer = given.answer,
      product = case when facts.product_id = given."productId" then facts.product end,
      proposed_answer = null, conflicts = '[]', doubted_at = null, lapsed = false,
      expires_at = now() + make_interval(days => given.days), version = version + 1, answer_version = answer_version + 1
    from jsonb_to_recordset(${JSON.stringify(rows)}::text::jsonb) as given (id bigint, kind text, "productId" text, brand text,
      category text, topic text, article text, question text, answer text, days int)
    where facts.id = given.id and facts.shop_id = ${shop.id}`);

  const old = rewrites.map(({ before }) => before);
  await noteChange(tx, old, "corrected", by);
  await voidDraftsOn(tx, shop, old, by);
  for (const { before, after } of rewrites) {
    if (before.replyId !== null && before.answer !== after.answer) await holdFirstAnswer(tx, shop, before, by);
  }
  await checkForClashes(tx, shop, old);
  await releaseOpponents(tx, shop, old);
  await redraftAbout(tx, shop.id, rows);
}
