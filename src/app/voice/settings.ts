import { isDeepStrictEqual } from "node:util";
import { and, eq, inArray, isNotNull, notExists, sql } from "drizzle-orm";
import { difference, omit, pickBy } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import { prepared } from "../../db/prepared.ts";
import type { Person } from "../../db/queries/apply-event.ts";
import { applyToAll } from "../../db/queries/apply-to-all.ts";
import { currentRevision } from "../../db/queries/replies.ts";
import { auditEvents, replies, revisions } from "../../db/schema/replies.ts";
import { type Shop, shops } from "../../db/schema/shops.ts";
import { productModes } from "../../db/schema/voice.ts";
import { buyerWords } from "../../domain/replies/buyer-message.ts";
import { goesOutIn } from "../../domain/replies/draft.ts";
import { RISK } from "../../domain/replies/risk.ts";
import type { Mode } from "../../domain/shops.ts";
import { modeFor } from "../../domain/voice/modes.ts";
import { unsigned } from "../../domain/voice/signature.ts";
import { stopWordsIn } from "../../domain/voice/stop-words.ts";
import { PLAIN_VOICE, STARS, type VoiceSettings, voiceIn } from "../../domain/voice/voice.ts";
import type { App } from "../app.ts";
import { approvalOf } from "./approvals.ts";

export type Change = Partial<VoiceSettings> & { mode?: Mode };

export interface Changed {
  shop: Shop;
  /** How many drafts that were about to go out by themselves now wait for a person. */
  recalled: number;
  /** An approved template now has other words. */
  voided: boolean;
}

const lockedShop = prepared((db) =>
  db
    .select()
    .from(shops)
    .where(eq(shops.id, sql.placeholder("shopId")))
    .for("no key update"),
);

/** Drafts are decided, sends begin and settings change under this lock, so none acts on what another has replaced. */
export async function lockShop(tx: Db, shopId: number): Promise<Shop | undefined> {
  const [shop] = await lockedShop(tx, { shopId });
  return shop;
}

/**
 * The only way that a shop's voice or modes change. `change` sees them as they stand, and may write related rows.
 * The caller has checked the person's rights. Undefined when the shop is gone.
 */
export function changeSettings(
  { db }: App,
  shopId: number,
  by: Person | undefined,
  change: (voice: VoiceSettings, tx: Db) => Change | Promise<Change>,
): Promise<Changed | undefined> {
  return db.transaction(async (tx) => {
    const before = await lockShop(tx, shopId);
    if (!before) return undefined;
    const { mode = before.mode, ...changes } = await change(voiceIn(before), tx);
    const changed = { ...voiceIn(before), ...changes };
    // Dropped, or going back to the old words would revive an approval that the seller was told is void.
    const voided = STARS.filter((stars) => changed.approvals[stars] && !approvalOf(changed, stars));
    changed.approvals = omit(changed.approvals, voided);
    const voice = pickBy(changed, (value, key) => !isDeepStrictEqual(value, PLAIN_VOICE[key]));
    await tx.update(shops).set({ mode, voice }).where(eq(shops.id, shopId));
    const shop = { ...before, mode, voice };
    const newStopWords = difference(changed.stopWords, voiceIn(before).stopWords);
    return { shop, voided: voided.length > 0, recalled: await recallUnsent(tx, shop, newStopWords, by) };
  });
}

/** Takes back what the old settings approved and the new ones would not. What a person approved by a tap stands. */
async function recallUnsent(tx: Db, shop: Shop, newStopWords: string[], by?: Person): Promise<number> {
  const tapped = tx
    .select({ id: auditEvents.id })
    .from(auditEvents)
    .where(
      and(
        eq(auditEvents.replyId, replies.id),
        eq(auditEvents.revision, replies.revision),
        eq(auditEvents.event, "approved"),
      ),
    );
  // The due time is named for the sake of its index.
  const automatic = and(
    eq(replies.shopId, shop.id),
    eq(replies.state, "approved"),
    isNotNull(replies.dueAt),
    notExists(tapped),
  );
  // Templates cost nothing, so they are simply written and decided again.
  await applyToAll(tx, and(automatic, eq(replies.risk, RISK.template)), "settings_changed", by);

  const voice = voiceIn(shop);
  const unsent = await tx
    .select({ reply: replies, text: revisions.text, product: productModes.mode })
    .from(replies)
    .innerJoin(revisions, currentRevision)
    .leftJoin(productModes, and(eq(productModes.shopId, shop.id), eq(productModes.productId, replies.productId)))
    .where(automatic);
  const held = unsent.filter(({ reply, text, product }) => {
    const rating = voice.ratingModes[reply.rating ?? 0];
    const { mode } = modeFor({ shop: shop.mode, rating, product: product ?? undefined });
    if (!goesOutIn(mode, reply, reply.classification)) return true;
    return stopWordsIn([buyerWords(reply), unsigned(text ?? "", voice)], newStopWords).length > 0;
  });
  const ids = held.map(({ reply }) => reply.id);
  return applyToAll(tx, inArray(replies.id, ids), "undone", by);
}

export function changeMode(app: App, shopId: number, mode: Mode, by?: Person) {
  return changeSettings(app, shopId, by, () => ({ mode }));
}
