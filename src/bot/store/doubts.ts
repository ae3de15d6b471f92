// Owners are asked about the entries that are in doubt: about a few one by one, and about the rest in one summary.

import {
  and,
  countDistinct,
  eq,
  gt,
  gte,
  isNotNull,
  isNull,
  lt,
  not,
  notInArray,
  or,
  type Placeholder,
  type SQL,
  sql,
} from "drizzle-orm";
import { memberMay } from "../../app/access/rights.ts";
import type { Backend } from "../../app/app.ts";
import { isOneOfIds } from "../../app/knowledge/facts/open-conflicts.ts";
import type { ListedFact } from "../../app/knowledge/facts/read-facts.ts";
import { unwrap } from "../../app/unwrap.ts";
import { type Db, inSeconds } from "../../db/database.ts";
import { facts } from "../../db/schema/facts.ts";
import { members, telegramAccounts } from "../../db/schema/people.ts";
import { shops, workspaces } from "../../db/schema/shops.ts";
import { chats, doubtDeliveries } from "../../db/schema/telegram.ts";
import { quietNow, writable } from "./chats.ts";

const ONE_BY_ONE = { messages: 3, inSeconds: 600 };
/** A summary waits until no new doubt has come for this long, so that an import ends in one. */
const SETTLING_SECONDS = 5;

const privateChat = telegramAccounts.userId;
const isDoubted = and(isNotNull(facts.doubtedAt), isNull(facts.removedAt));

/** The entries of one message share their time. */
const chatsAskedEnough = (db: Db) =>
  db
    .select({ chatId: doubtDeliveries.chatId })
    .from(doubtDeliveries)
    .where(gt(doubtDeliveries.askedAt, inSeconds(-ONE_BY_ONE.inSeconds)))
    .groupBy(doubtDeliveries.chatId)
    .having(gte(countDistinct(doubtDeliveries.askedAt), ONE_BY_ONE.messages));

function unasked(db: Db, condition: SQL | undefined) {
  return db
    .select({
      chatId: sql<number>`${privateChat}`.as("asked_chat"),
      personId: sql<number>`${members.id}`.as("asked_person"),
      factId: sql<number>`${facts.id}`.as("doubted_fact"),
    })
    .from(facts)
    .innerJoin(shops, eq(shops.id, facts.shopId))
    .innerJoin(members, memberMay("manage"))
    .innerJoin(telegramAccounts, eq(telegramAccounts.personId, members.id))
    .innerJoin(workspaces, eq(workspaces.id, members.workspaceId))
    .leftJoin(chats, eq(chats.id, privateChat))
    .leftJoin(doubtDeliveries, and(eq(doubtDeliveries.factId, facts.id), eq(doubtDeliveries.chatId, privateChat)))
    .where(and(isDoubted, or(isNull(doubtDeliveries.askedAt), lt(doubtDeliveries.askedAt, facts.doubtedAt)), condition))
    .as("unasked");
}

export function unaskedDoubts(db: Db, only?: Placeholder) {
  const unsettledShops = db
    .select({ shopId: facts.shopId })
    .from(facts)
    .where(and(isDoubted, gt(facts.doubtedAt, inSeconds(-SETTLING_SECONDS))));
  const isDue = or(notInArray(privateChat, chatsAskedEnough(db)), notInArray(shops.id, unsettledShops));
  const owed = unasked(db, and(isDue, not(quietNow), writable(privateChat, only)));
  return db
    .selectDistinct({ chatId: sql`${owed.chatId}`.mapWith(Number), personId: sql`${owed.personId}`.mapWith(Number) })
    .from(owed);
}

/** The entries that a chat's next message is about: one, or all that are left. */
export async function doubtsToTell(app: Backend, chatId: number): Promise<number[]> {
  const { db } = unwrap(app);
  const owed = unasked(db, eq(privateChat, chatId));
  const all = db
    .select({ id: sql`${owed.factId}`.mapWith(Number) })
    .from(owed)
    .orderBy(sql`1`);
  const isAskedEnough = (await chatsAskedEnough(db)).some((chat) => chat.chatId === chatId);
  return (await (isAskedEnough ? all : all.limit(1))).map(({ id }) => id);
}

export async function recordDoubts(app: Backend, chatId: number, factIds: readonly number[]): Promise<void> {
  await unwrap(app).db.execute(sql`insert into ${doubtDeliveries} (fact_id, chat_id)
    select id, ${chatId}::bigint from ${facts} where ${isOneOfIds(facts.id, factIds)}
    on conflict (fact_id, chat_id) do update set asked_at = now()`);
}

/** An entry's own screen shows both sides of its one contradiction, so the other side needs no message. */
export function recordShown(app: Backend, chatId: number, { id, against }: ListedFact): Promise<void> {
  const [other, ...more] = against;
  return recordDoubts(app, chatId, other && "entry" in other && more.length === 0 ? [id, other.entry.id] : [id]);
}
