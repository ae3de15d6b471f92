import { eq, gt } from "drizzle-orm";
import { inSeconds, NOW } from "../../db/database.ts";
import { chats } from "../../db/schema/chats.ts";
import { shops } from "../../db/schema/shops.ts";
import type { Language } from "../../domain/shops.ts";
import type { App } from "../app.ts";

export async function languageOf({ db }: App, chatId: number): Promise<Language> {
  const [chat] = await db.select({ language: chats.language }).from(chats).where(eq(chats.id, chatId));
  return chat?.language ?? "ru";
}

export async function setLanguage({ db }: App, id: number, language: Language): Promise<void> {
  await db.insert(chats).values({ id, language }).onConflictDoUpdate({ target: chats.id, set: { language } });
}

/** Holds the chat's messages back for a time; zero lets them go. They stay due meanwhile. */
export async function holdChat({ db }: App, id: number, seconds: number): Promise<void> {
  const sendAfter = inSeconds(seconds);
  await db.insert(chats).values({ id, sendAfter }).onConflictDoUpdate({ target: chats.id, set: { sendAfter } });
}

/** The chats that get cards, less those that are held back. */
export async function openChats({ db, options }: App): Promise<number[]> {
  const [groups, held] = await Promise.all([
    db.selectDistinct({ id: shops.chatId }).from(shops),
    db.select({ id: chats.id }).from(chats).where(gt(chats.sendAfter, NOW)),
  ]);
  const all = [...options.adminIds, ...groups.flatMap(({ id }) => id ?? [])];
  return all.filter((id) => !held.some((chat) => chat.id === id));
}
