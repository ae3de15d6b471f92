// A restored store has forgotten what was sent after its backup. The read before a send finds most of those replies,
// but not one that the marketplace hides during moderation.

import { and, eq, getTableName, isNotNull, isNull, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { isAmong } from "../../../db/prepared.ts";
import { raiseAlert, resolveAlerts } from "../../../db/queries/alerts.ts";
import { applyCaseEvent, reissuedCase } from "../../../db/queries/apply-case-event.ts";
import { currentCaseRevision } from "../../../db/queries/cases.ts";
import type { DueReply } from "../../../db/queries/replies.ts";
import { openRestore, restoreOf } from "../../../db/queries/restores.ts";
import { caseRevisions, cases } from "../../../db/schema/cases.ts";
import { facts } from "../../../db/schema/facts.ts";
import { fileJobs } from "../../../db/schema/files.ts";
import { previews } from "../../../db/schema/inbox.ts";
import { members } from "../../../db/schema/people.ts";
import { replies } from "../../../db/schema/replies.ts";
import { alerts, shops } from "../../../db/schema/shops.ts";
import { threadMessages } from "../../../db/schema/threads.ts";
import { wordingPreviews } from "../../../db/schema/voice.ts";
import { DRAFT_WAITS } from "../../../domain/replies/lifecycle.ts";
import type { Flag } from "../../../domain/replies/reasons.ts";
import { secondsSince } from "../../../domain/time.ts";
import { MODERATION_LIMIT_SECONDS } from "./read-back.ts";

/** Alerts the owners to a restore. While that alert is open, replies that may have been sent need a new approval. */
export async function noteRestore(tx: Db, takenAt: Date): Promise<void> {
  await tx.delete(alerts).where(openRestore);
  const connected = await tx.select({ id: shops.id }).from(shops).where(isNotNull(shops.sealedToken));
  for (const { id } of connected) await raiseAlert(tx, id, "restored");

  // Screens shown after the backup are still open, and must not act on new rows that reuse their ids. Skipping one id
  // per elapsed millisecond skips more than were issued, and keeps two restores of one backup apart.
  const gap = Math.max(Date.now() - takenAt.getTime(), 0);
  for (const table of [members, replies, cases, threadMessages, previews, facts, wordingPreviews, fileJobs]) {
    const sequence = sql`pg_get_serial_sequence(${getTableName(table)}, 'id')`;
    await tx.execute(sql`select setval(${sequence}, nextval(${sequence}) + ${gap})`);
  }
  // Likewise, an approval of a lost revision must not match a new one. New revision numbers start from the clock in
  // seconds, which is higher because no reply gains a revision every second.
  const revisionFloor = sql`extract(epoch from now() - timestamptz '2026-01-01Z')::int`;
  await tx.update(replies).set({ revisionFloor }).where(isNull(replies.expiredAt));
  // A case that has expired can still come back.
  await tx.update(cases).set({ revisionFloor });
  for (const { id } of connected) await warnOnCases(tx, id);
}

/** An answer or a decision may have gone out after the backup, so every open case is shown anew with the warning. */
async function warnOnCases(tx: Db, shopId: number): Promise<void> {
  const restore = await restoreOf(tx, shopId);
  if (!restore) return;
  const open = await tx
    .select({ entry: cases, shown: caseRevisions })
    .from(cases)
    .innerJoin(caseRevisions, currentCaseRevision)
    .where(and(eq(cases.shopId, shopId), isAmong(cases.state, DRAFT_WAITS)));
  for (const { entry, shown } of open) {
    const flags = [restore.warning, ...shown.flags.filter(({ kind }) => kind !== "restored")];
    const type = entry.state === "approved" ? "send_abandoned" : entry.kind === "chat" ? "held" : "terms_changed";
    await applyCaseEvent(tx, entry, { type }, { revision: reissuedCase(shown, flags) });
  }
}

/** Says of each reply why a person must approve it again, if it may have been sent before the shop was restored. */
export async function doubtAfterRestore(db: Db, shopId: number): Promise<(reply: DueReply) => Flag | undefined> {
  const restore = await restoreOf(db, shopId);
  if (!restore) return () => undefined;
  if (secondsSince(restore.at) > MODERATION_LIMIT_SECONDS) {
    await resolveAlerts(db, shopId, ["restored"]);
    return () => undefined;
  }
  return ({ writtenAt, draft }) => restore.doubt(writtenAt, draft.flags);
}
