import { and, asc, desc, eq, inArray, isNotNull, isNull, lt, not, notExists, or } from "drizzle-orm";
import { NOW } from "../../db/database.ts";
import { lockReply } from "../../db/queries/apply-event.ts";
import { currentRevision } from "../../db/queries/replies.ts";
import { alertDeliveries, cards, doubtDeliveries } from "../../db/schema/chats.ts";
import { facts } from "../../db/schema/facts.ts";
import { replies, revisions } from "../../db/schema/replies.ts";
import { alerts, shops } from "../../db/schema/shops.ts";
import type { MarketplaceName } from "../../domain/marketplace.ts";
import { WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import type { AlertTopic } from "../../domain/shops.ts";
import type { App } from "../app.ts";
import { shopsOf, shopsShownIn } from "./access.ts";

// Nothing is queued for Telegram. What a chat is owed follows from comparing what it was shown with what is true now,
// so a message cannot be lost, and several changes merge into one edit.

export interface OwedCard {
  type: "card";
  replyId: number;
  revision: number;
  /** Set when an existing message is to be edited. */
  messageId?: number;
}

export interface OwedAlert {
  type: "alert";
  alertId: number;
  topic: AlertTopic;
  resolved: boolean;
  shop: string;
  marketplace: MarketplaceName;
  tokenExpiresAt: Date | null;
}

/** A fact to confirm, because what it rests on has changed. */
export interface OwedDoubt {
  type: "doubt";
  factId: number;
}

/** The most pressing message that the chat is owed: what its person is waiting for comes before news. */
export async function nextOwed(app: App, chatId: number): Promise<OwedCard | OwedAlert | OwedDoubt | undefined> {
  const fresh = await unshownCard(app, chatId);
  if (fresh?.requested) return fresh;
  return (
    (await outdatedCard(app, chatId)) ?? (await untoldAlert(app, chatId)) ?? (await unaskedDoubt(app, chatId)) ?? fresh
  );
}

async function unshownCard(app: App, chatId: number) {
  const { db } = app;
  const shown = db
    .select({ replyId: cards.replyId })
    .from(cards)
    .where(and(eq(cards.replyId, replies.id), eq(cards.chatId, chatId), eq(cards.revision, replies.revision)));
  const [card] = await db
    .select({ replyId: replies.id, revision: replies.revision, requested: revisions.requested })
    .from(replies)
    .innerJoin(revisions, currentRevision)
    .innerJoin(shops, and(eq(shops.id, replies.shopId), shopsShownIn(app, chatId)))
    .where(and(inArray(replies.state, WITH_PERSON), notExists(shown)))
    .orderBy(desc(revisions.requested), asc(replies.id))
    .limit(1);
  return card && ({ type: "card", ...card } as const);
}

async function outdatedCard({ db }: App, chatId: number): Promise<OwedCard | undefined> {
  const [card] = await db
    .select({ replyId: cards.replyId, revision: cards.revision, messageId: cards.messageId })
    .from(cards)
    .where(and(eq(cards.chatId, chatId), lt(cards.shownVersion, cards.wantedVersion)))
    .orderBy(asc(cards.shownVersion))
    .limit(1);
  return card && { type: "card", ...card };
}

async function untoldAlert(app: App, chatId: number): Promise<OwedAlert | undefined> {
  const [alert] = await app.db
    .select({
      alertId: alerts.id,
      topic: alerts.topic,
      resolved: isNotNull(alerts.resolvedAt).mapWith(Boolean),
      shop: shops.name,
      marketplace: shops.marketplace,
      tokenExpiresAt: shops.tokenExpiresAt,
    })
    .from(alerts)
    .innerJoin(shops, and(eq(shops.id, alerts.shopId), shopsOf(app, chatId)))
    .leftJoin(alertDeliveries, and(eq(alertDeliveries.alertId, alerts.id), eq(alertDeliveries.chatId, chatId)))
    .where(
      or(
        and(isNull(alerts.resolvedAt), isNull(alertDeliveries.alertId)),
        and(isNotNull(alerts.resolvedAt), not(alertDeliveries.resolved)),
      ),
    )
    .orderBy(asc(alerts.id))
    .limit(1);
  return alert && { type: "alert", ...alert };
}

async function unaskedDoubt(app: App, chatId: number): Promise<OwedDoubt | undefined> {
  const [fact] = await app.db
    .select({ factId: facts.id })
    .from(facts)
    .innerJoin(shops, and(eq(shops.id, facts.shopId), shopsOf(app, chatId)))
    .leftJoin(doubtDeliveries, and(eq(doubtDeliveries.factId, facts.id), eq(doubtDeliveries.chatId, chatId)))
    .where(
      and(
        isNotNull(facts.doubtedAt),
        isNull(facts.removedAt),
        or(isNull(doubtDeliveries.askedAt), lt(doubtDeliveries.askedAt, facts.doubtedAt)),
      ),
    )
    .limit(1);
  return fact && { type: "doubt", ...fact };
}

export interface CardMessage {
  chatId: number;
  messageId: number;
  replyId: number;
  revision: number;
}

/** Records what a message now shows. A version of -1 asks for the message to be drawn again. */
export function recordCard({ db }: App, card: CardMessage, shownVersion: number): Promise<void> {
  return db.transaction(async (tx) => {
    // The lock keeps an event from slipping in between reading the version and storing the card.
    const reply = await lockReply(tx, card.replyId);
    if (!reply) return;
    const versions = { shownVersion, wantedVersion: reply.version };
    await tx
      .insert(cards)
      .values({ ...card, ...versions })
      .onConflictDoUpdate({ target: [cards.chatId, cards.messageId], set: { ...card, ...versions } });
  });
}

/** For a message that no longer exists. If its reply still waits, the chat is owed a new card. */
export async function forgetCard({ db }: App, chatId: number, messageId: number): Promise<void> {
  await db.delete(cards).where(and(eq(cards.chatId, chatId), eq(cards.messageId, messageId)));
}

export async function recordAlert({ db }: App, chatId: number, { alertId, resolved }: OwedAlert): Promise<void> {
  await db
    .insert(alertDeliveries)
    .values({ alertId, chatId, resolved })
    .onConflictDoUpdate({ target: [alertDeliveries.alertId, alertDeliveries.chatId], set: { resolved } });
}

export async function recordDoubt({ db }: App, chatId: number, { factId }: OwedDoubt): Promise<void> {
  await db
    .insert(doubtDeliveries)
    .values({ factId, chatId })
    .onConflictDoUpdate({ target: [doubtDeliveries.factId, doubtDeliveries.chatId], set: { askedAt: NOW } });
}
