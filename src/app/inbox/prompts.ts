import { and, eq, gt, ne, or } from "drizzle-orm";
import { type Db, inSeconds } from "../../db/database.ts";
import { TYPING_SECONDS } from "../../db/queries/facts.ts";
import { prompts } from "../../db/schema/chats.ts";
import { members } from "../../db/schema/people.ts";
import type { Reply } from "../../db/schema/replies.ts";
import { DAY } from "../../domain/time.ts";
import type { App } from "../app.ts";

const askedOf = (chatId: number, personId: number) => and(eq(prompts.chatId, chatId), eq(prompts.personId, personId));

/** A person's new prompt replaces their earlier one for the same thing. */
export function savePrompt({ db }: App, prompt: typeof prompts.$inferInsert): Promise<void> {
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
export async function findPrompt({ db }: App, chatId: number, personId: number, repliedTo?: number) {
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
export async function dropPrompts({ db }: App, chatId: number, personId: number, messageId?: number) {
  const one = messageId === undefined ? undefined : eq(prompts.messageId, messageId);
  await db.delete(prompts).where(and(askedOf(chatId, personId), one));
}

/** The condition on `prompts` for those that a colleague of this person may still be answering. */
export function typedByOthers(personId: number) {
  return and(ne(prompts.personId, personId), gt(prompts.createdAt, inSeconds(-TYPING_SECONDS)));
}

/** The name of a colleague who is typing a change to this revision. */
export async function colleagueTyping(db: Db, personId: number, { id, revision }: Reply): Promise<string | undefined> {
  const [colleague] = await db
    .select({ name: members.name })
    .from(prompts)
    .innerJoin(members, eq(members.id, prompts.personId))
    .where(and(eq(prompts.replyId, id), eq(prompts.revision, revision), typedByOthers(personId)))
    .limit(1);
  return colleague?.name;
}
