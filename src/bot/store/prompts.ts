import { and, eq, gt, or } from "drizzle-orm";
import type { Backend } from "../../app/app.ts";
import { stopEditing } from "../../app/inbox/editing.ts";
import { unwrap } from "../../app/unwrap.ts";
import { inSeconds } from "../../db/database.ts";
import { prompts } from "../../db/schema/telegram.ts";
import { DAY } from "../../domain/time.ts";

const askedOf = (chatId: number, personId: number) => and(eq(prompts.chatId, chatId), eq(prompts.personId, personId));

/** A person's new prompt replaces their earlier one for the same thing. */
export function savePrompt(app: Backend, prompt: typeof prompts.$inferInsert): Promise<void> {
  const { db } = unwrap(app);
  const theirs = askedOf(prompt.chatId, prompt.personId);
  const same = or(
    and(eq(prompts.purpose, prompt.purpose), eq(prompts.subject, prompt.subject)),
    prompt.replyId ? eq(prompts.replyId, prompt.replyId) : undefined,
  );
  return db.transaction(async (tx) => {
    await tx.delete(prompts).where(and(theirs, same));
    await tx.update(prompts).set({ overtaken: true }).where(theirs);
    await tx.insert(prompts).values(prompt);
  });
}

/** The prompt that a message replies to or, if it replies to none, the person's last prompt of the past day. */
export async function findPrompt(app: Backend, chatId: number, personId: number, repliedTo?: number) {
  const { db } = unwrap(app);
  const meant =
    repliedTo === undefined
      ? and(eq(prompts.overtaken, false), gt(prompts.createdAt, inSeconds(-DAY)))
      : eq(prompts.messageId, repliedTo);
  const [prompt] = await db
    .select()
    .from(prompts)
    .where(and(askedOf(chatId, personId), meant));
  return prompt;
}

/** Drops one prompt, or all of the person's. */
export async function dropPrompts(app: Backend, chatId: number, personId: number, messageId?: number) {
  const one = messageId === undefined ? undefined : eq(prompts.messageId, messageId);
  const dropped = await unwrap(app)
    .db.delete(prompts)
    .where(and(askedOf(chatId, personId), one))
    .returning({ replyId: prompts.replyId });
  const edited = dropped.flatMap(({ replyId }) => replyId ?? []);
  if (edited.length > 0) await stopEditing(app, { personId }, edited);
}
