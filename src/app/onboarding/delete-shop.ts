import { and, arrayContains, eq, inArray, isNotNull, like, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../../db/database.ts";
import { lockShop } from "../../db/queries/lock-shop.ts";
import { asks } from "../../db/schema/analyst.ts";
import { caseFeeds, cases } from "../../db/schema/cases.ts";
import { historyLoads } from "../../db/schema/history.ts";
import { previews } from "../../db/schema/inbox.ts";
import { modelCalls } from "../../db/schema/models.ts";
import { notices } from "../../db/schema/notices.ts";
import { invitations, members } from "../../db/schema/people.ts";
import { replies } from "../../db/schema/replies.ts";
import { ratingRollups } from "../../db/schema/rollups.ts";
import { salesFeeds } from "../../db/schema/sales-feeds.ts";
import { setups } from "../../db/schema/setups.ts";
import { alerts, feeds, type Shop, shops } from "../../db/schema/shops.ts";
import { threadMessages } from "../../db/schema/threads.ts";
import { peopleWho } from "../access/rights.ts";
import { mutation } from "../access/use-case.ts";
import type { App } from "../app.ts";
import { MODE_EARNED } from "../knowledge/voice/trust.ts";
import { defineNotice, notify } from "../notices/notices.ts";
import type { Work } from "../work.ts";

export const SHOP_DELETED = defineNotice("shop_deleted", z.object({ name: z.string(), by: z.string() }), {
  urgent: true,
});

/** Keeps each transaction short, for the embedded store serves nobody else meanwhile. */
const REPLIES_AT_ONCE = 1000;
const CASES_AT_ONCE = 200;
const MESSAGES_AT_ONCE = 5000;
const SALES_AT_ONCE = 5000;

/** Disconnects a shop and hides it from everybody, at once. Its history, which may be large, is left to `eraseWork`. */
export const deleteShop = mutation("manage", async ({ db, wake }, by, id: number) => {
  const shop = await by.shop(db, id, "manage");
  // Lock members before the shop, as every mutation does. An empty list stays a list: null would mean every shop.
  for (const table of [members, invitations]) {
    await db
      .update(table)
      .set({ shopIds: sql`array_remove(${table.shopIds}, ${id}::bigint)` })
      .where(and(eq(table.workspaceId, shop.workspaceId), arrayContains(table.shopIds, [id])));
  }
  await db.delete(invitations).where(and(eq(invitations.workspaceId, shop.workspaceId), sql`shop_ids = '{}'`));
  await db
    .update(shops)
    .set({ accountId: null, sealedToken: null, canPublish: false, deletedBy: by.member.name })
    .where(eq(shops.id, id));
  for (const table of [feeds, caseFeeds, salesFeeds, historyLoads, setups, alerts])
    await db.delete(table).where(eq(table.shopId, id));
  await forgetMentions(db, shop);
  wake("erase", id);
});

/** Rows that name the shop or its replies inside JSON, where no foreign key reaches. */
async function forgetMentions(tx: Db, { id, workspaceId, name }: Shop): Promise<void> {
  const people = tx.select({ id: members.id }).from(members).where(eq(members.workspaceId, workspaceId));
  const holds = (json: SQL, part: object) => sql`${json} @> ${JSON.stringify(part)}::text::jsonb`;
  const content = notices.content.getSQL();

  const shown = sql`exists (select from jsonb_to_recordset(${previews.drafts}) as draft("replyId" bigint)
    join ${replies} on ${replies.id} = draft."replyId" where ${replies.shopId} = ${id})`;
  const aboutShop = or(
    holds(content, { shopId: id }),
    holds(content, { shop: name }),
    and(eq(notices.kind, MODE_EARNED.kind), like(notices.key, `${id}:%`)),
    sql`${content} -> 'shopIds' = jsonb_build_array(${id}::bigint)`,
  );

  await tx.delete(notices).where(and(inArray(notices.personId, people), aboutShop));

  await tx.delete(asks).where(sql`${id} = any(${asks.shopIds})`);
  await tx.delete(previews).where(and(inArray(previews.personId, people), shown));
}

/** What was spent stays in the ledger. The models' answers, which can repeat a buyer's words, do not. */
const UNLINKED = { shopId: null, replyId: null, caseId: null, answer: null };

export function eraseWork(app: App): Work {
  return {
    queue: "erase",
    everySeconds: 5,
    concurrency: 2,
    due: () => app.db.select({ id: shops.id }).from(shops).where(isNotNull(shops.deletedBy)),
    run: (id) => erase(app, id),
  };
}

async function erase(app: App, id: number): Promise<void> {
  const { db } = app;
  const deleted = and(eq(shops.id, id), isNotNull(shops.deletedBy));
  const [shop] = await db.select().from(shops).where(deleted);
  if (!shop) return;
  // Replies that are due are erased first, so that no worker pays a model to draft them.
  for (const which of [isNotNull(replies.dueAt), undefined]) {
    while (await eraseSome(db, and(eq(replies.shopId, id), which))) if (app.stopping.aborted) return;
  }
  while (await eraseSomeCases(db, id)) if (app.stopping.aborted) return;
  await eraseSales(app, id);
  if (app.stopping.aborted) return;
  const { workspaceId, name, deletedBy } = shop;
  await db.transaction(async (tx) => {
    await tx
      .update(modelCalls)
      .set(UNLINKED)
      .where(and(eq(modelCalls.workspaceId, workspaceId), eq(modelCalls.shopId, id)));
    if ((await tx.delete(shops).where(deleted).returning({ id: shops.id })).length === 0) return;
    // Rows that cancel out can outlast the reviews, and they name the shop's articles.
    await tx.delete(ratingRollups).where(eq(ratingRollups.shopId, id));
    await notify(tx, await peopleWho(tx, "manage", { workspaceId }), SHOP_DELETED, { name, by: deletedBy ?? "" });
  });
}

/** Walks the primary key, so that no batch has to step over the dead rows of those before it. */
async function eraseSales({ db, stopping }: App, shopId: number): Promise<void> {
  let last: { order_id: string } | undefined = { order_id: "" };
  while (last && !stopping.aborted) {
    [last] = await db.execute<{ order_id: string }>(sql`
      with erased as (
        delete from sales_lines where ctid = any(array(
          select ctid from sales_lines where shop_id = ${shopId} and order_id >= ${last.order_id}
          order by order_id limit ${SALES_AT_ONCE}))
        returning order_id)
      select * from erased order by order_id desc limit 1`);
  }
}

function eraseSome(db: Db, which: SQL | undefined): Promise<boolean> {
  return db.transaction(async (tx) => {
    const rows = await tx.select({ id: replies.id }).from(replies).where(which).limit(REPLIES_AT_ONCE).for("update");
    const ids = rows.map((row) => row.id);
    await tx.update(modelCalls).set(UNLINKED).where(inArray(modelCalls.replyId, ids));
    await tx.delete(replies).where(inArray(replies.id, ids));
    return ids.length > 0;
  });
}

/** A chat has any number of messages, so those go first, in batches of their own. */
function eraseSomeCases(db: Db, shopId: number): Promise<boolean> {
  return db.transaction(async (tx) => {
    await lockShop(tx, shopId);
    const rows = await tx.select({ id: cases.id }).from(cases).where(eq(cases.shopId, shopId)).limit(CASES_AT_ONCE);
    const ids = rows.map((row) => row.id);
    const { id, caseId } = threadMessages;
    const some = tx.select({ id }).from(threadMessages).where(inArray(caseId, ids)).limit(MESSAGES_AT_ONCE);
    const messages = await tx.delete(threadMessages).where(inArray(id, some)).returning({ id });
    if (messages.length === MESSAGES_AT_ONCE) return true;
    await tx.update(modelCalls).set(UNLINKED).where(inArray(modelCalls.caseId, ids));
    await tx.delete(cases).where(inArray(cases.id, ids));
    return ids.length > 0;
  });
}
