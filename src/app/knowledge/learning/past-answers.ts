// Reads a shop's past answers, and finds what in them a model has yet to read.

import { setImmediate as yieldToOthers } from "node:timers/promises";
import { and, desc, eq, inArray, isNull, or, sql } from "drizzle-orm";
import { chunk } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { notDeleted, productOfReply } from "../../../db/queries/replies.ts";
import { learnedReplies } from "../../../db/schema/learning.ts";
import { replies, revisions } from "../../../db/schema/replies.ts";
import { products, type Shop } from "../../../db/schema/shops.ts";
import { type Group, groupOf, newestFirst, newMatters } from "../../../domain/learning/groups.ts";
import { type Answered, type PastAnswer, pastAnswerOf } from "../../../domain/learning/past-answer.ts";
import { MOST_ANSWERS, MOST_GROUPS } from "../../../domain/learning/plan.ts";
import { LONGEST_ANSWER } from "../../../domain/learning/substance.ts";
import { unsigned } from "../../../domain/voice/signature.ts";
import { voiceIn } from "../../../domain/voice/voice.ts";

/** Few enough that the process is never kept from a tap or a reply for long. */
const PAGE = 200;

export const approvedRevision = and(eq(revisions.replyId, replies.id), eq(revisions.number, replies.approvedRevision));

export const buyersWords = sql<string>`left(concat_ws(e'\n', nullif(${replies.text}, ''), nullif(${replies.cons}, ''),
  nullif(${replies.pros}, '')), 1000)`;

/** For a query of `replies` with their `approvedRevision`. */
const sellersReply = sql<string>`left(case when ${replies.state} = 'answered_elsewhere' then ${replies.postedText}
  else ${revisions.text} end, ${sql.raw(`${LONGEST_ANSWER}`)})`;

/** The same, with their products. */
export const ANSWERED_COLUMNS = {
  id: replies.id,
  kind: replies.kind,
  productId: replies.productId,
  product: sql<string>`coalesce(nullif(${replies.product}, ''), ${products.title}, '')`,
  buyerName: replies.buyerName,
  text: buyersWords,
  reply: sellersReply,
  praise: sql<boolean>`coalesce(${replies.rating} >= 4 and ${replies.classification} ->> 'sentiment' is distinct from 'mixed', false)`,
  writtenAt: replies.writtenAt,
};

export const mayTeach = and(
  isNull(replies.expiredAt),
  notDeleted,
  sql`not coalesce(${replies.classification} -> 'alerts' @> '"injection"', false)`,
);

export function withoutSignature<Row extends Pick<Answered, "reply">>(row: Row, shop: Shop): Row {
  return { ...row, reply: unsigned(row.reply ?? "", voiceIn(shop)) };
}

async function pastAnswers(db: Db, shop: Shop, stopping: AbortSignal) {
  const bySeller = or(
    eq(replies.state, "answered_elsewhere"),
    and(eq(replies.state, "published"), revisions.fromPerson),
  );
  const newest = await db
    .select({ id: replies.id })
    .from(replies)
    .leftJoin(revisions, approvedRevision)
    .where(and(eq(replies.shopId, shop.id), bySeller, mayTeach, sql`${sellersReply} <> ''`))
    .orderBy(desc(replies.writtenAt))
    .limit(MOST_ANSWERS);
  const ids = newest.map(({ id }) => id);
  const useful: PastAnswer[] = [];
  for (const page of chunk(ids, PAGE)) {
    stopping.throwIfAborted();
    const rows = await db
      .select({ ...ANSWERED_COLUMNS, learned: sql<boolean>`${learnedReplies.replyId} is not null` })
      .from(replies)
      .leftJoin(revisions, approvedRevision)
      .leftJoin(products, productOfReply)
      .leftJoin(learnedReplies, eq(learnedReplies.replyId, replies.id))
      .where(inArray(replies.id, page));
    useful.push(...rows.flatMap((row) => pastAnswerOf(withoutSignature(row, shop)) ?? []));
  }
  return { answers: ids.length, useful: useful.sort(newestFirst) };
}

/** The `most` groups that are asked about most and not yet paid for. `left` are those beyond them. */
export async function unreadGroups(db: Db, shop: Shop, stopping: AbortSignal, most = MOST_GROUPS) {
  const { answers, useful } = await pastAnswers(db, shop, stopping);
  const matters = await newMatters(useful, yieldToOthers);
  const groups: Group[] = [];
  let left = matters.length;
  for (const matter of matters) {
    if (groups.length >= most) break;
    const group = groupOf(matter);
    if (group) groups.push(group);
    left--;
    await yieldToOthers();
  }
  return { answers, useful: useful.length, groups, left };
}
