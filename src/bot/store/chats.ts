import { type Column, eq, type Placeholder, type SQL, sql } from "drizzle-orm";
import { telegramIdOf } from "../../app/access/identities.ts";
import type { Backend } from "../../app/app.ts";
import { unwrap } from "../../app/unwrap.ts";
import { inSeconds } from "../../db/database.ts";
import { inQuietHours } from "../../db/queries/quiet-hours.ts";
import { telegramAccounts } from "../../db/schema/people.ts";
import { chats } from "../../db/schema/telegram.ts";

export type ChatSettings = Omit<typeof chats.$inferSelect, "id" | "sendAfter">;

const DEFAULTS: ChatSettings = { language: "ru", pushes: true, reminders: true, quietFrom: null, quietUntil: null };

export async function chatSettings(app: Backend, chatId: number): Promise<ChatSettings> {
  const { db } = unwrap(app);
  const [chat] = await db.select().from(chats).where(eq(chats.id, chatId));
  return chat ?? DEFAULTS;
}

export async function changeChat(app: Backend, id: number, set: Partial<ChatSettings>): Promise<void> {
  const { db } = unwrap(app);
  await db
    .insert(chats)
    .values({ id, ...set })
    .onConflictDoUpdate({ target: chats.id, set });
}

/** Holds the chat's messages back for a time; zero lets them go. They stay due meanwhile. */
export async function holdChat(app: Backend, id: number, seconds: number): Promise<void> {
  const { db } = unwrap(app);
  const sendAfter = inSeconds(seconds);
  await db.insert(chats).values({ id, sendAfter }).onConflictDoUpdate({ target: chats.id, set: { sendAfter } });
}

/** The condition for a chat that is not held back and, if `only` is given, is that one. */
export function writable(chatId: Column | SQL, only?: Placeholder): SQL {
  const notHeld = sql`not exists (select from ${chats} held where held.id = ${chatId} and held.send_after > now())`;
  return only === undefined ? notHeld : sql`${chatId} = ${only} and ${notHeld}`;
}

/** Whether the left-joined `chats` row is in its quiet hours. */
export const quietNow = inQuietHours(chats);

export async function privateChats(app: Backend): Promise<number[]> {
  const { db } = unwrap(app);
  return (await db.select().from(telegramAccounts)).map(({ userId }) => userId);
}

/** Undefined for a person who does not use Telegram. */
export const privateChatOf = (app: Backend, personId: number) => telegramIdOf(unwrap(app).db, personId);

/** The id of the person whose private chat this is, or null. */
export function personIn(chatId: Column | number): SQL {
  return sql`(select account.person_id from ${telegramAccounts} account where account.user_id = ${chatId})`;
}
