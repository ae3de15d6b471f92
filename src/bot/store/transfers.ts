// What is to be fetched from Telegram or sent to it for a person's file, and for their export.

import { and, eq, lte, sql } from "drizzle-orm";
import type { Backend, Wakeup } from "../../app/app.ts";
import { unwrap } from "../../app/unwrap.ts";
import { inSeconds, NOW } from "../../db/database.ts";
import type { FileJob } from "../../db/schema/files.ts";
import { fileJobs, historyExports } from "../../db/schema/files.ts";
import { telegramAccounts } from "../../db/schema/people.ts";
import { fileMessages } from "../../db/schema/telegram.ts";
import { backoff } from "../../domain/time.ts";

const PROGRESS_SECONDS = 30;
const LONGEST_RETRY_SECONDS = 60;

const fileDue = sql`${fileMessages.dueAt} <= now() and (${fileMessages.shownVersion} < ${fileJobs.version}
  or ${fileJobs.state} in ('reading', 'importing') and not ${fileJobs.received}
  or ${fileJobs.state} = 'drafting' and ${fileMessages.shownAt} <= ${inSeconds(-PROGRESS_SECONDS)})`;

const itsJob = eq(fileJobs.id, fileMessages.jobId);

export type FileMessage = typeof fileMessages.$inferSelect;

export function peopleOwedTransfers(app: Backend): Promise<Wakeup[]> {
  const { db } = unwrap(app);
  const exporting = db
    .select({ id: historyExports.personId })
    .from(historyExports)
    .innerJoin(telegramAccounts, eq(telegramAccounts.personId, historyExports.personId))
    .where(lte(historyExports.dueAt, NOW));
  return db
    .select({ id: fileJobs.personId })
    .from(fileMessages)
    .innerJoin(fileJobs, itsJob)
    .where(fileDue)
    .union(exporting);
}

/** The person's file with its message. With `due`, only if something is to be done for it now. */
export async function fileMessageOf(app: Backend, personId: number, { due = false } = {}) {
  const { db } = unwrap(app);
  const [found] = await db
    .select({ job: fileJobs, message: fileMessages })
    .from(fileMessages)
    .innerJoin(fileJobs, itsJob)
    .where(and(eq(fileJobs.personId, personId), due ? fileDue : undefined));
  return found;
}

export async function saveFileMessage(app: Backend, message: typeof fileMessages.$inferInsert): Promise<void> {
  const { db } = unwrap(app);
  await db.insert(fileMessages).values(message);
}

export async function recordFileShown(app: Backend, job: FileJob, messageId: number): Promise<void> {
  const { db } = unwrap(app);
  const shown = { messageId, shownVersion: job.version, shownAt: NOW };
  await db.update(fileMessages).set(shown).where(eq(fileMessages.jobId, job.id));
}

export async function recordTransfer(
  app: Backend,
  { jobId, tries, failingSince }: FileMessage,
  { failed }: { failed: boolean },
): Promise<void> {
  const { db } = unwrap(app);
  const retry = {
    tries: tries + 1,
    failingSince: failingSince ?? NOW,
    dueAt: inSeconds(backoff(tries, LONGEST_RETRY_SECONDS)),
  };
  await db
    .update(fileMessages)
    .set(failed ? retry : { tries: 0, failingSince: null })
    .where(eq(fileMessages.jobId, jobId));
}
