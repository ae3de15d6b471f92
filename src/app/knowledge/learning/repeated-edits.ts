import { and, desc, eq, gt, inArray, isNull, lt, lte, ne, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import { z } from "zod";
import { inSeconds } from "../../../db/database.ts";
import { lockShop } from "../../../db/queries/lock-shop.ts";
import { productOfReply } from "../../../db/queries/replies.ts";
import { editChecks } from "../../../db/schema/learning.ts";
import { replies, revisions } from "../../../db/schema/replies.ts";
import { products, shops } from "../../../db/schema/shops.ts";
import { repeatedEdits } from "../../../domain/learning/edits.ts";
import { IN_FLIGHT } from "../../../domain/replies/lifecycle.ts";
import { RISK } from "../../../domain/replies/risk.ts";
import { DAY } from "../../../domain/time.ts";
import { peopleWho } from "../../access/rights.ts";
import type { App } from "../../app.ts";
import { defineNotice, notify } from "../../notices/notices.ts";
import type { Work } from "../../work.ts";
import { catalogueOf } from "./known.ts";
import { ANSWERED_COLUMNS, approvedRevision, mayTeach, withoutSignature } from "./past-answers.ts";
import { storeProposals } from "./store-proposals.ts";

export const EDIT_REPEATED = defineNotice("edit_repeated", z.object({ shopId: z.int(), id: z.int() }));

const EDIT_DAYS = 90;
const MOST_EDITS = 500;

/** As in the index `replies_examples`. A person's text has this risk unless the buyer's words raise an alarm. */
const mayBeEdited = sql.raw(
  `replies.approved_at is not null and replies.risk = ${RISK.flagged} and replies.revision > 1`,
);

async function proposeRepeatedEdits({ db, options }: App, shopId: number): Promise<void> {
  const [shop] = await db.select().from(shops).where(eq(shops.id, shopId));
  if (!shop) return;
  const [now] = await db.execute<{ until: string }>(sql`select (${inSeconds(-options.undoSeconds)})::text as until`);
  const seenUntil = sql`${now?.until}::text::timestamptz`;
  const earlier = alias(revisions, "earlier");
  const draft = db
    .select({ text: earlier.text })
    .from(earlier)
    .where(and(eq(earlier.replyId, replies.id), lt(earlier.number, revisions.number), ne(earlier.fromPerson, true)))
    .orderBy(desc(earlier.number))
    .limit(1)
    .as("draft");
  const rows = await db
    .select({ ...ANSWERED_COLUMNS, draft: draft.text, classification: replies.classification })
    .from(replies)
    .innerJoin(revisions, and(approvedRevision, revisions.fromPerson))
    .leftJoin(products, productOfReply)
    .crossJoinLateral(draft)
    .where(
      and(
        eq(replies.shopId, shopId),
        mayBeEdited,
        gt(replies.approvedAt, inSeconds(-EDIT_DAYS * DAY)),
        lte(replies.approvedAt, seenUntil),
        inArray(replies.state, ["approved", ...IN_FLIGHT, "published"]),
        mayTeach,
      ),
    )
    .orderBy(desc(replies.approvedAt))
    .limit(MOST_EDITS);
  const edits = rows.flatMap(({ draft, classification, ...row }) =>
    draft ? { ...withoutSignature(row, shop), draft, topics: classification?.topics ?? [], learned: false } : [],
  );
  const found = repeatedEdits(edits, shop.marketplace);
  const catalogue = found.length > 0 ? await catalogueOf(db, shopId) : new Map();

  await db.transaction(async (tx) => {
    if (!(await lockShop(tx, shopId))) return;
    for (const { id } of await storeProposals(tx, { shopId, origin: "edits" }, found, catalogue)) {
      await notify(tx, await peopleWho(tx, "manage", { shopId }), EDIT_REPEATED, { shopId, id });
    }
    await tx
      .insert(editChecks)
      .values({ shopId, seenUntil })
      .onConflictDoUpdate({ target: editChecks.shopId, set: { seenUntil } });
  });
}

/** Looks at a shop's edits again whenever one more has been approved and can no longer be undone. */
export function editsWork(app: App): Work {
  const { db, options } = app;
  const since = sql`coalesce(${editChecks.seenUntil}, ${inSeconds(-EDIT_DAYS * DAY)})`;
  const unseen = db
    .select({ id: replies.id })
    .from(replies)
    .where(
      and(
        eq(replies.shopId, shops.id),
        mayBeEdited,
        gt(replies.approvedAt, since),
        lte(replies.approvedAt, inSeconds(-options.undoSeconds)),
      ),
    )
    .limit(1)
    .as("unseen");
  return {
    queue: "edits",
    everySeconds: 15,
    concurrency: 1,
    due: () =>
      db
        .select({ id: shops.id })
        .from(shops)
        .leftJoin(editChecks, eq(editChecks.shopId, shops.id))
        .crossJoinLateral(unseen)
        .where(isNull(shops.deletedBy)),
    run: (shopId) => proposeRepeatedEdits(app, shopId),
  };
}
