// A round reads each of the marketplace's lists a page at a time, and then the cards of the products that it met. The
// first reads everything. Later ones read the latest days, for what polls never list: bare ratings, and whatever was
// answered in the cabinet between two polls.

import { and, asc, eq, gt, isNotNull, isNull, lte } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import { union } from "es-toolkit";
import { z } from "zod";
import { type Db, inSeconds, NOW } from "../../../db/database.ts";
import { productOfReply } from "../../../db/queries/replies.ts";
import { type HistoryLoad, historyLoads } from "../../../db/schema/history.ts";
import { replies } from "../../../db/schema/replies.ts";
import { type Feed, feeds, products, type Shop, shops } from "../../../db/schema/shops.ts";
import { backoff, DAY, HOUR, secondsSince } from "../../../domain/time.ts";
import type { History, HistoryList } from "../../../marketplaces/marketplace.ts";
import { BadAnswer, type Marketplace, MarketplaceError } from "../../../marketplaces/marketplace.ts";
import { peopleWho } from "../../access/rights.ts";
import type { App } from "../../app.ts";
import { notify } from "../../notices/notices.ts";
import { clockOf, connect } from "../../shops/connect.ts";
import type { Work } from "../../work.ts";
import { refreshCards } from "../polling/product-cards.ts";
import { readPage } from "./read-page.ts";
import { CARDS } from "./schedule.ts";
import { HISTORY_LOADED, summaryOf } from "./status.ts";
import { storeListed } from "./store-past.ts";

/** A review is listed only after moderation, under its earlier date, so a round reaches back: daily, by two weeks. */
const OVERLAP_SECONDS = { usual: DAY, deep: 14 * DAY };
const FIRST_POLL_WAIT_SECONDS = 2;
const BUSY_WAIT_SECONDS = 60;
/** After this many failures in a row, whatever can be left out is, so that one item does not stop the rest. */
const PATIENCE = 3;
const OUTAGE_FAILURES = 11;
const FEW_ITEMS = 3;
const MOST_UNREADABLE_KEPT = 1000;

type Changes = PgUpdateSetSource<typeof historyLoads>;

export function historyWork(app: App): Work {
  return {
    queue: "history",
    concurrency: 2,
    everySeconds: 2,
    due: () => app.db.select({ id: historyLoads.shopId }).from(historyLoads).where(lte(historyLoads.dueAt, NOW)),
    run: (shopId) => stepHistory(app, shopId),
  };
}

const stillOurs = ({ shopId, turn }: HistoryLoad) => and(eq(historyLoads.shopId, shopId), eq(historyLoads.turn, turn));

/** Undefined if a request, a deletion or another worker has overtaken this step. */
async function record(db: Db, load: HistoryLoad, changes: Changes): Promise<HistoryLoad | undefined> {
  const [saved] = await db
    .update(historyLoads)
    .set({ ...changes, turn: load.turn + 1 })
    .where(stillOurs(load))
    .returning();
  return saved;
}

/** A few items that keep failing are at fault themselves. Many mean an outage, which is waited out for about an hour. */
function mostSkipped({ failures }: HistoryLoad): number {
  if (failures < PATIENCE) return 0;
  return failures < OUTAGE_FAILURES ? FEW_ITEMS : Number.POSITIVE_INFINITY;
}

const GOES_ON = { trouble: null, failures: 0, dueAt: NOW };

/** Takes a shop's load one step further, if it is due. Items are stored before the cursor moves past them. */
export async function stepHistory(app: App, shopId: number): Promise<void> {
  const { db } = app;
  const [due] = await db
    .select({ load: historyLoads, shop: shops })
    .from(historyLoads)
    .innerJoin(shops, eq(shops.id, historyLoads.shopId))
    .where(and(eq(historyLoads.shopId, shopId), lte(historyLoads.dueAt, NOW)));
  if (!due) return;
  const { load, shop } = due;
  try {
    await step(app, shop, load);
    app.wake("history", shopId);
  } catch (err) {
    if (app.stopping.aborted) return;
    const throttled = err instanceof MarketplaceError && err.problem === "throttled";
    if (!throttled) app.log.warn({ shopId, list: load.list, err }, "history could not be read");
    await record(db, load, throttled ? { dueAt: inSeconds(err.waitSeconds) } : afterFailure(load, err));
  }
}

/** It raises no alert, since polls report a token that is dead and a marketplace that is down. */
function afterFailure({ failures, cursor }: HistoryLoad, error: unknown): Changes {
  if (error instanceof MarketplaceError && error.needsOwner) return { trouble: "no_access", dueAt: inSeconds(HOUR) };
  // Nobody says how long a page's token lasts, and a dead one would stop the load for good.
  const deadCursor = error instanceof BadAnswer && error.isRefusal && failures >= PATIENCE;
  return {
    trouble: "failing",
    failures: failures + 1,
    cursor: deadCursor ? null : cursor,
    dueAt: inSeconds(backoff(failures, HOUR)),
  };
}

async function step(app: App, shop: Shop, load: HistoryLoad): Promise<unknown> {
  const { db } = app;
  const marketplace = connect(app, shop, { background: true });
  const history = marketplace.history();
  if (load.list === CARDS) return fetchCards(app, shop, load, marketplace, history);
  if (!load.beganAt) return record(db, load, { beganAt: NOW, readsFrom: reachOf(shop, load) });

  const polls = await db.select().from(feeds).where(eq(feeds.shopId, shop.id));
  const wait = await secondsToYield(db, shop, polls, history);
  if (wait > 0) return record(db, load, { dueAt: inSeconds(wait) });

  const lists = history.lists({ from: load.readsFrom, leftBefore: shop.answerFrom });
  const list = lists.find(({ name }) => name === load.list) ?? lists[0];
  if (!list) return record(db, load, { list: CARDS });
  const later = lists.slice(lists.indexOf(list) + 1);
  const movedTo = (next: HistoryList | undefined) => ({ list: next?.name ?? CARDS, cursor: null });
  try {
    const { next, unreadable } = await readPage(app, {
      shop,
      history,
      list,
      cursor: list.name === load.list ? load.cursor : null,
      mostSkipped: mostSkipped(load),
      store: (closed) =>
        db.transaction(async (tx) => {
          // The shop may have been deleted, or given another account, while the page was being read.
          const [ours] = await tx.select().from(historyLoads).where(stillOurs(load)).for("share");
          if (ours) await storeListed(tx, shop, closed);
        }),
    });
    return await record(db, load, {
      ...GOES_ON,
      ...(next === undefined ? movedTo(later[0]) : { list: list.name, cursor: next }),
      unreadable: load.loading ? union(load.unreadable, unreadable).slice(0, MOST_UNREADABLE_KEPT) : undefined,
      dueAt: inSeconds(history.blocksSeconds > 0 ? HOUR : 0),
    });
  } catch (error) {
    if (!refusesKind(error, list, polls)) throw error;
    const refused = load.loading ? union(load.refused, [list.kind]) : undefined;
    return record(db, load, { ...GOES_ON, ...movedTo(later.find(({ kind }) => kind !== list.kind)), refused });
  }
}

/** Whether the account may not read this kind of item, though it may read the other. */
function refusesKind(error: unknown, { kind }: HistoryList, polls: readonly Feed[]): boolean {
  if (!(error instanceof MarketplaceError && error.needsOwner)) return false;
  return polls.every((feed) => feed.failing === (feed.kind === kind));
}

function reachOf({ marketplace }: Shop, { caughtUpAt, deepAt }: HistoryLoad): Date {
  const deep = !deepAt || Math.abs(secondsSince(deepAt)) >= DAY;
  const last = Math.min(+clockOf(marketplace).capped((deep ? deepAt : caughtUpAt) ?? new Date()), Date.now());
  return new Date(last - OVERLAP_SECONDS[deep ? "deep" : "usual"] * 1000);
}

/** A new shop's waiting items come first. A call that blocks the account is made only when nothing else needs it. */
async function secondsToYield(db: Db, shop: Shop, polls: readonly Feed[], { blocksSeconds }: History) {
  const unpolled = polls.some(({ polledAt, failing }) => !polledAt && !failing);
  if (unpolled) return FIRST_POLL_WAIT_SECONDS;
  if (blocksSeconds === 0) return 0;
  const margin = blocksSeconds + BUSY_WAIT_SECONDS;
  if (polls.some(({ dueAt }) => secondsSince(dueAt) > -margin)) return BUSY_WAIT_SECONDS;
  const [inProgress] = await db
    .select({ id: replies.id })
    .from(replies)
    .where(and(eq(replies.shopId, shop.id), lte(replies.dueAt, inSeconds(margin))))
    .limit(1);
  return inProgress ? BUSY_WAIT_SECONDS : 0;
}

async function fetchCards(app: App, shop: Shop, load: HistoryLoad, marketplace: Marketplace, history: History) {
  const { db } = app;
  const after = z.string().safeParse(load.cursor).data;
  const unknown = await db
    .selectDistinct({ productId: replies.productId })
    .from(replies)
    .leftJoin(products, productOfReply)
    .where(
      and(
        eq(replies.shopId, shop.id),
        eq(replies.imported, true),
        load.readsFrom ? gt(replies.stateSince, load.readsFrom) : undefined,
        after === undefined ? isNotNull(replies.productId) : gt(replies.productId, after),
        isNull(products.productId),
      ),
    )
    .orderBy(asc(replies.productId))
    .limit(history.cardsAtOnce);
  const productIds = unknown.flatMap(({ productId }) => productId ?? []);
  if (productIds.length === 0) return endRound(db, shop, load, history);
  try {
    await refreshCards(app, marketplace, shop, productIds, 0);
  } catch (error) {
    if (!(error instanceof MarketplaceError) || error.problem === "throttled") throw error;
    // The items are of use without their cards, which the next round asks for again.
    if (error.needsOwner || load.failures >= PATIENCE) return endRound(db, shop, load, history);
    throw error;
  }
  return record(db, load, { ...GOES_ON, cursor: productIds.at(-1) });
}

function endRound(db: Db, shop: Shop, load: HistoryLoad, { blocksSeconds }: History): Promise<void> {
  const { loading, loadedAt, beganAt, readsFrom } = load;
  const deep = beganAt && (!readsFrom || +beganAt - +readsFrom >= OVERLAP_SECONDS.deep * 1000);
  return db.transaction(async (tx) => {
    const ended = await record(tx, load, {
      ...GOES_ON,
      loading: false,
      beganAt: null,
      readsFrom: null,
      list: null,
      cursor: null,
      loadedAt: loading ? NOW : undefined,
      caughtUpAt: beganAt ?? undefined,
      deepAt: deep ? beganAt : undefined,
      // A shop that has only a file's items was never asked to follow the marketplace's.
      dueAt: loading || loadedAt ? inSeconds(blocksSeconds > 0 ? DAY : HOUR) : null,
    });
    if (!ended || !loading) return;
    const owners = await peopleWho(tx, "manage", { workspaceId: shop.workspaceId });
    await notify(tx, owners, HISTORY_LOADED, { shopId: shop.id, ...(await summaryOf(tx, shop, ended)) });
  });
}
