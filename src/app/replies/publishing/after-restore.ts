// A restored store has forgotten what was sent after its backup. The read before a send finds most of those replies,
// but not one that the marketplace hides during moderation.

import { and, eq, getTableName, isNotNull, isNull, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { prepared } from "../../../db/prepared.ts";
import { raiseAlert, resolveAlerts } from "../../../db/queries/alerts.ts";
import type { DueReply } from "../../../db/queries/replies.ts";
import { facts } from "../../../db/schema/facts.ts";
import { fileJobs } from "../../../db/schema/files.ts";
import { previews } from "../../../db/schema/inbox.ts";
import { members } from "../../../db/schema/people.ts";
import { replies } from "../../../db/schema/replies.ts";
import { alerts, shops } from "../../../db/schema/shops.ts";
import { wordingPreviews } from "../../../db/schema/voice.ts";
import { flag } from "../../../domain/replies/draft.ts";
import type { Flag } from "../../../domain/replies/reasons.ts";
import { secondsSince } from "../../../domain/time.ts";
import { MODERATION_LIMIT_SECONDS } from "./read-back.ts";

const openRestore = and(eq(alerts.topic, "restored"), isNull(alerts.resolvedAt));

/** Alerts the owners to a restore. While that alert is open, replies that may have been sent need a new approval. */
export async function noteRestore(tx: Db, takenAt: Date): Promise<void> {
  await tx.delete(alerts).where(openRestore);
  const connected = await tx.select({ id: shops.id }).from(shops).where(isNotNull(shops.sealedToken));
  for (const { id } of connected) await raiseAlert(tx, id, "restored");

  // Screens shown after the backup are still open, and must not act on new rows that reuse their ids. Skipping one id
  // per elapsed millisecond skips more than were issued, and keeps two restores of one backup apart.
  const gap = Math.max(Date.now() - takenAt.getTime(), 0);
  for (const table of [members, replies, previews, facts, wordingPreviews, fileJobs]) {
    const sequence = sql`pg_get_serial_sequence(${getTableName(table)}, 'id')`;
    await tx.execute(sql`select setval(${sequence}, nextval(${sequence}) + ${gap})`);
  }
  // Likewise, an approval of a lost revision must not match a new one. New revision numbers start from the clock in
  // seconds, which is higher because no reply gains a revision every second.
  const revisionFloor = sql`extract(epoch from now() - timestamptz '2026-01-01Z')::int`;
  await tx.update(replies).set({ revisionFloor }).where(isNull(replies.expiredAt));
}

const restoreOf = prepared((db) =>
  db
    .select({ at: alerts.createdAt })
    .from(alerts)
    .where(and(eq(alerts.shopId, sql.placeholder("shopId")), openRestore)),
);

/** Says of each reply why a person must approve it again, if it may have been sent before the shop was restored. */
export async function doubtAfterRestore(db: Db, shopId: number): Promise<(reply: DueReply) => Flag | undefined> {
  const [restore] = await restoreOf(db, { shopId });
  if (!restore) return () => undefined;
  if (secondsSince(restore.at) > MODERATION_LIMIT_SECONDS) {
    await resolveAlerts(db, shopId, ["restored"]);
    return () => undefined;
  }
  // With its time, so that an approval that answered an earlier restore's warning does not answer this one's.
  const warning = flag("restored", `${restore.at.toISOString().slice(0, 19).replace("T", " ")} UTC`);
  return ({ writtenAt, draft }) => {
    const warned = draft.flags.some(({ kind, quote }) => kind === warning.kind && quote === warning.quote);
    return writtenAt <= restore.at && !warned ? warning : undefined;
  };
}
