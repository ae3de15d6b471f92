import { and, desc, eq, gt, gte, isNotNull, lt, lte, ne, sql } from "drizzle-orm";
import { z } from "zod";
import { type Db, inSeconds, NOW } from "../../../db/database.ts";
import { auditEvents, replies, revisions } from "../../../db/schema/replies.ts";
import { type Shop, shops } from "../../../db/schema/shops.ts";
import { isPraise } from "../../../domain/replies/draft.ts";
import { RISK } from "../../../domain/replies/risk.ts";
import { MODES } from "../../../domain/shops.ts";
import { DAY, HOUR } from "../../../domain/time.ts";
import { earnedMode, TRUST_DAYS, tally, type Verdict } from "../../../domain/voice/trust.ts";
import { peopleWho } from "../../access/rights.ts";
import { shopQuery } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { defineNotice, notify } from "../../notices/notices.ts";
import type { Work } from "../../work.ts";

export const MODE_EARNED = defineNotice("mode_earned", z.object({ shopId: z.int(), mode: z.enum(MODES) }));

const MOST_DRAFTS = 1000;
const LOOK_EVERY_SECONDS = 6 * HOUR;

/**
 * What people did with the shop's latest clean drafts: those that a model wrote, that passed every gate, and that
 * waited only because of the shop's mode. `earned` is the next mode, once the record supports it.
 */
async function trustOf(db: Db, shop: Pick<Shop, "id" | "mode">) {
  const clean = db
    .select({ number: revisions.number })
    .from(revisions)
    .where(
      and(
        eq(revisions.replyId, replies.id),
        eq(revisions.source, "model"),
        sql`${revisions.flags} -> 0 ->> 'kind' = 'shop_mode'`,
      ),
    )
    .orderBy(desc(revisions.number))
    .limit(1)
    .as("clean");
  const { event, revision } = auditEvents;
  const since = db
    .select({
      edited: sql`bool_or(${event} in ('edited', 'correction_typed'))`.as("edited"),
      rewritten: sql`bool_or(${event} = 'rewrite_requested')`.as("rewritten"),
      tapped: sql`max(${revision}) filter (where ${event} = 'approved')`.as("tapped"),
    })
    .from(auditEvents)
    .where(and(eq(auditEvents.replyId, replies.id), gte(revision, clean.number)))
    .as("since");
  const verdict = sql<Verdict>`case
    when ${since.edited} then 'edited'
    when ${since.rewritten} then 'rewritten'
    when ${replies.state} = 'dismissed' then 'skipped'
    when ${since.tapped} = ${replies.approvedRevision} then 'unchanged' end`;
  const drafts = await db
    .select({
      kind: replies.kind,
      rating: replies.rating,
      classification: replies.classification,
      verdict,
    })
    .from(replies)
    .crossJoinLateral(clean)
    .crossJoinLateral(since)
    .where(
      and(
        eq(replies.shopId, shop.id),
        lt(replies.risk, RISK.template),
        isNotNull(verdict),
        gt(replies.createdAt, inSeconds(-TRUST_DAYS * DAY)),
      ),
    )
    .orderBy(desc(replies.createdAt))
    .limit(MOST_DRAFTS);
  const of = (praise: boolean) => tally(drafts.filter((draft) => isPraise(draft, draft.classification) === praise));
  const record = { all: tally(drafts), praise: of(true), rest: of(false) };
  return { ...record, earned: earnedMode(shop.mode, record) };
}
export type Trust = Awaited<ReturnType<typeof trustOf>>;

/** Tells a shop's owners, once for each mode, that its record supports the next one. It never changes the mode. */
export function trustWork({ db }: App): Work {
  return {
    queue: "trust",
    everySeconds: 5,
    concurrency: 1,
    due: () =>
      db
        .select({ id: shops.id })
        .from(shops)
        .where(and(lte(shops.trustDueAt, NOW), ne(shops.mode, "auto"))),
    async run(shopId) {
      const [shop] = await db.select().from(shops).where(eq(shops.id, shopId));
      const mode = shop && (await trustOf(db, shop)).earned;
      if (mode) {
        const owners = await peopleWho(db, "manage", { shopId });
        await notify(db, owners, MODE_EARNED, { shopId, mode }, `${shopId}:${mode}`);
      }
      await db
        .update(shops)
        .set({ trustDueAt: inSeconds(LOOK_EVERY_SECONDS) })
        .where(eq(shops.id, shopId));
    },
  };
}

export const shopTrust = shopQuery("manage", ({ db }, _, shop) => trustOf(db, shop));
