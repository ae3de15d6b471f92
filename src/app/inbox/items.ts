// What waits for a person, as a list that they choose from. `queue.ts` hands the same items out one at a time.

import { and, eq, not, type SQL, sql } from "drizzle-orm";
import { mapValues } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import { editingNow } from "../../db/queries/editors.ts";
import { QUEUE_CONDITIONS, queueOrder, queueRank, snoozed, urgent, withPerson } from "../../db/queries/queue.ts";
import { currentRevision, productOfReply } from "../../db/queries/replies.ts";
import { editors } from "../../db/schema/inbox.ts";
import { members } from "../../db/schema/people.ts";
import { replies, revisions } from "../../db/schema/replies.ts";
import { products, shops } from "../../db/schema/shops.ts";
import { masked } from "../../domain/buyers/privacy.ts";
import { isOneOf, WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { standingText } from "../../domain/replies/posted.ts";
import { RISK } from "../../domain/replies/risk.ts";
import { Forbidden } from "../access/actor.ts";
import type { Caller } from "../access/caller.ts";
import { query } from "../access/use-case.ts";
import { countCases, waitingCases } from "./case-items.ts";
import { byPlace, type InboxPlace, type InboxRequest, isAfter, microseconds } from "./order.ts";

const FILTERS = { ...mapValues(QUEUE_CONDITIONS, (condition) => and(not(snoozed), condition)), snoozed };

const time = microseconds(replies.writtenAt);

/** The page is chosen first, so that texts are read only for the items on it. */
async function itemsWhere(db: Db, by: Caller, which: SQL | undefined, limit: number) {
  const page = db
    .select({ id: replies.id })
    .from(replies)
    .innerJoin(shops, and(eq(shops.id, replies.shopId), by.shops("decide")))
    .where(which)
    .orderBy(...queueOrder)
    .limit(limit)
    .as("page");
  const editor = db
    .select({ name: members.name })
    .from(editors)
    .innerJoin(members, eq(members.id, editors.personId))
    .where(editingNow(by.personId ?? undefined))
    .limit(1);
  const rows = await db
    .select({
      reply: replies,
      draft: { text: revisions.text, flags: revisions.flags },
      shop: { id: shops.id, name: shops.name, marketplace: shops.marketplace },
      title: products.title,
      urgent: urgent.mapWith(Boolean),
      snoozed: snoozed.mapWith(Boolean),
      editedBy: sql<string | null>`(${editor})`,
      rank: queueRank,
      time: time.mapWith(Number),
    })
    .from(page)
    .innerJoin(replies, eq(replies.id, page.id))
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .leftJoin(revisions, currentRevision)
    .leftJoin(products, productOfReply)
    .orderBy(...queueOrder);

  return rows.map(({ reply, draft, shop, title, editedBy, rank, time, ...is }) => {
    const { id, kind, state, revision, productId, rating, photos, writtenAt } = reply;
    const { buyerName, text, pros, cons, tags } = masked(reply);
    const waits = isOneOf(state, WITH_PERSON);
    return {
      ...{ id, kind, state, revision, shop, productId, product: reply.product || (title ?? "") },
      ...{ rating, buyerName, text, pros, cons, tags, photos, writtenAt, editedBy },
      draft: draft?.text || null,
      published: standingText(reply) ?? reply.correctedText,
      flags: waits ? (draft?.flags ?? []) : [],
      clean: state === "awaiting_approval" && reply.risk >= RISK.clean,
      urgent: waits && is.urgent,
      snoozedUntil: waits && is.snoozed ? reply.snoozedUntil : null,
      place: [rank, time, id] satisfies InboxPlace,
    };
  });
}
export type InboxItem = Awaited<ReturnType<typeof itemsWhere>>[number];

/** A page of what waits, the most pressing first. `next` is the `after` of the following page. */
export const listInbox = query("decide", async ({ db }, by, request: InboxRequest) => {
  const { filter, shopId, limit, after } = request;
  if (shopId !== undefined) await by.shop(db, shopId, "decide");
  const which = and(
    withPerson,
    FILTERS[filter],
    shopId === undefined ? undefined : eq(shops.id, shopId),
    isAfter([queueRank, time, replies.id], after),
  );
  const lists = await Promise.all([
    itemsWhere(db, by, which, limit + 1),
    waitingCases(db, by, { ...request, limit: limit + 1 }),
  ]);
  const found = lists.flat().sort(byPlace);
  const items = found.slice(0, limit);
  return { items, next: found.length > limit ? items.at(-1)?.place : undefined };
});

/** One item as it stands now, whether or not it still waits. */
export const inboxItem = query("decide", async ({ db }, by, replyId: number) => {
  const [item] = await itemsWhere(db, by, eq(replies.id, replyId), 1);
  if (!item) throw new Forbidden();
  return item;
});

/** How many wait under each filter. */
export const countInbox = query("decide", async ({ db }, by, shopId?: number) => {
  if (shopId !== undefined) await by.shop(db, shopId, "decide");
  const [counts] = await db
    .select(mapValues(FILTERS, (condition) => sql`count(*) filter (where ${condition})`.mapWith(Number)))
    .from(replies)
    .innerJoin(shops, and(eq(shops.id, replies.shopId), by.shops("decide")))
    .where(and(withPerson, shopId === undefined ? undefined : eq(shops.id, shopId)));
  const ofCases = await countCases(db, by, shopId);
  return mapValues(FILTERS, (_, filter) => (counts?.[filter] ?? 0) + (ofCases?.[filter] ?? 0));
});
