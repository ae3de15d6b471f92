import { and, eq, gt, or } from "drizzle-orm";
import type { Backend } from "../../app/app.ts";
import { stopCaseEdit } from "../../app/inbox/case-decisions.ts";
import { stopEditing } from "../../app/inbox/editing.ts";
import { unwrap } from "../../app/unwrap.ts";
import { inSeconds } from "../../db/database.ts";
import { inputRequests } from "../../db/schema/telegram.ts";
import { DAY } from "../../domain/time.ts";

const askedOf = (chatId: number, personId: number) =>
  and(eq(inputRequests.chatId, chatId), eq(inputRequests.personId, personId));

/** A person's new input request replaces their earlier one for the same thing. */
export function saveInputRequest(app: Backend, request: typeof inputRequests.$inferInsert): Promise<void> {
  const { db } = unwrap(app);
  const theirs = askedOf(request.chatId, request.personId);
  const same = or(
    and(eq(inputRequests.purpose, request.purpose), eq(inputRequests.subject, request.subject)),
    request.replyId ? eq(inputRequests.replyId, request.replyId) : undefined,
    request.caseId ? eq(inputRequests.caseId, request.caseId) : undefined,
  );
  return db.transaction(async (tx) => {
    await tx.delete(inputRequests).where(and(theirs, same));
    await tx.update(inputRequests).set({ overtaken: true }).where(theirs);
    await tx.insert(inputRequests).values(request);
  });
}

/** The input request that a message replies to or, if it replies to none, the person's last input request of the past day. */
export async function findInputRequest(app: Backend, chatId: number, personId: number, repliedTo?: number) {
  const { db } = unwrap(app);
  const meant =
    repliedTo === undefined
      ? and(eq(inputRequests.overtaken, false), gt(inputRequests.createdAt, inSeconds(-DAY)))
      : eq(inputRequests.messageId, repliedTo);
  const [request] = await db
    .select()
    .from(inputRequests)
    .where(and(askedOf(chatId, personId), meant));
  return request;
}

/** Drops one input request, or all of the person's. */
export async function dropInputRequests(app: Backend, chatId: number, personId: number, messageId?: number) {
  const one = messageId === undefined ? undefined : eq(inputRequests.messageId, messageId);
  const dropped = await unwrap(app)
    .db.delete(inputRequests)
    .where(and(askedOf(chatId, personId), one))
    .returning({ replyId: inputRequests.replyId, caseId: inputRequests.caseId });
  const edited = dropped.flatMap(({ replyId }) => replyId ?? []);
  if (edited.length > 0) await stopEditing(app, { personId }, edited);
  const cases = dropped.flatMap(({ caseId }) => caseId ?? []);
  if (cases.length > 0) await stopCaseEdit(app, { personId }, cases);
}
