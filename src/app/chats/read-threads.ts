import { isDeepStrictEqual } from "node:util";
import { and, desc, eq, not, type SQL } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { isAmong } from "../../db/prepared.ts";
import { caseFeeds, cases } from "../../db/schema/cases.ts";
import type { Shop } from "../../db/schema/shops.ts";
import { threadMessages } from "../../db/schema/threads.ts";
import { OPEN_DAYS } from "../../domain/chats/thread.ts";
import { DAY } from "../../domain/time.ts";
import type { Chats, ThreadRef } from "../../marketplaces/cases.ts";
import type { App } from "../app.ts";
import { lockFeed, type Poll } from "../inbox/case-polling.ts";
import { connect } from "../shops/connect.ts";
import { storeThreads } from "./store-threads.ts";

function threadRefs(db: Db, which: SQL | undefined): Promise<ThreadRef[]> {
  const last = db
    .select({ externalId: threadMessages.externalId, sentAt: threadMessages.sentAt })
    .from(threadMessages)
    .where(eq(threadMessages.caseId, cases.id))
    .orderBy(desc(threadMessages.sentAt), desc(threadMessages.id))
    .limit(1)
    .as("last");
  return db
    .select({
      externalId: cases.externalId,
      address: cases.address,
      last: { externalId: last.externalId, sentAt: last.sentAt },
    })
    .from(cases)
    .crossJoinLateral(last)
    .where(which);
}

/** Stores what is new in a shop's chats, a page at a time. */
export async function pollChats(app: App, { shop, feed, marketplace, onUnreadable }: Poll): Promise<void> {
  const settled = isAmong(cases.state, ["published", "answered_elsewhere", "withdrawn", "dismissed"]);
  const open = await threadRefs(app.db, and(eq(cases.shopId, shop.id), eq(cases.kind, "chat"), not(settled)));
  const from = new Date(Date.now() - OPEN_DAYS * DAY * 1000);
  let stored = { cursor: feed.cursor, partial: feed.partial };
  const pages = marketplace.chats().changes({ cursor: feed.cursor, from, open, onUnreadable });
  for await (const { threads, ...place } of pages) {
    const moved = !isDeepStrictEqual(place, stored);
    if (threads.length === 0 && !moved) continue;
    const stands = await app.db.transaction(async (tx) => {
      if (!(await lockFeed(tx, feed))) return false;
      await storeThreads(app, tx, shop.id, threads);
      if (moved) await tx.update(caseFeeds).set(place).where(eq(caseFeeds.id, feed.id));
      return true;
    });
    if (!stands) return;
    stored = place;
  }
}

/** Reads one thread now, and stores what is new. Undefined when it could not be read whole. */
export async function lookAtThread(
  app: App,
  shop: Shop,
  caseId: number,
): Promise<{ chats: Chats; ref: ThreadRef } | undefined> {
  const chats = connect(app, shop).chats();
  // The cursor is read first, so that the thread has all that came before it.
  const [feed] = await app.db
    .select({ cursor: caseFeeds.cursor })
    .from(caseFeeds)
    .where(and(eq(caseFeeds.shopId, shop.id), eq(caseFeeds.kind, "chat")));
  const refs = await threadRefs(app.db, eq(cases.id, caseId));
  const [ref] = refs;
  const updates = await chats.look(refs, feed?.cursor ?? null);
  const own = updates.filter(({ externalId }) => externalId === ref?.externalId);
  if (!ref || own.length === 0) return undefined;
  await app.db.transaction((tx) => storeThreads(app, tx, shop.id, own));
  return { chats, ref: { ...ref, address: Object.assign({}, ref.address, ...own.map(({ address }) => address)) } };
}
