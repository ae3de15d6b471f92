import { isDeepStrictEqual } from "node:util";
import { and, eq, inArray, isNotNull, notExists } from "drizzle-orm";
import { difference, pickBy, uniq } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import type { Person } from "../../../db/queries/apply-event.ts";
import { applyToAll } from "../../../db/queries/apply-to-all.ts";
import { voidDrafts } from "../../../db/queries/void-drafts.ts";
import { auditEvents, replies } from "../../../db/schema/replies.ts";
import { type Shop, shops } from "../../../db/schema/shops.ts";
import { productModes } from "../../../db/schema/voice.ts";
import { WORDINGS } from "../../../domain/replies/basis.ts";
import { goesOutIn } from "../../../domain/replies/draft.ts";
import { RISK } from "../../../domain/replies/risk.ts";
import type { Mode } from "../../../domain/shops.ts";
import { modeFor } from "../../../domain/voice/modes.ts";
import { PLAIN_VOICE, STARS, signaturesInUse, type VoiceSettings, voiceIn } from "../../../domain/voice/voice.ts";
import type { Caller } from "../../access/caller.ts";
import { shopMutation } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { OUTDATED, type Outdated } from "../../seen.ts";
import { standingApproval, wholeApproval } from "./approvals.ts";
import { seenMode } from "./seen.ts";

type Change = Partial<VoiceSettings> & { mode?: Mode };

const FORMER_SIGNATURES = 5;
/** The settings that a draft records in its basis. */
const RECORDED = ["signature", "brands", "stopWords", ...WORDINGS] as const;

export interface Changed {
  shop: Shop;
  /** How many drafts that were about to go out now wait for a person. */
  recalled: number;
  /** How many unsent drafts had the old wording, and are being made again. */
  redrafted: number;
  /** An approved template now has other words. */
  voided: boolean;
  /** Set when `change` found the settings no longer as they were seen, and left them alone. */
  outcome?: Outdated;
}

/** The only way that a shop's voice or modes change. It runs in a `shopMutation`, whose shop is `before`. */
export async function changeSettings(
  { db: tx }: App,
  by: Caller,
  before: Shop,
  change: (voice: VoiceSettings) => Change | Outdated | Promise<Change | Outdated>,
): Promise<Changed> {
  const old = voiceIn(before);
  const wanted = await change(old);
  if (wanted === OUTDATED) return { shop: before, voided: false, recalled: 0, redrafted: 0, outcome: OUTDATED };
  const { mode = before.mode, ...changes } = wanted;
  const changed = { ...old, ...changes };
  const former = uniq([...signaturesInUse(old), ...changed.formerSignatures]).filter(Boolean);
  changed.formerSignatures = difference(former, signaturesInUse(changed)).slice(
    0,
    FORMER_SIGNATURES + changed.brands.length,
  );
  // Delete void approvals, or restoring the old wording would revive one that the seller was told is void.
  const voided = STARS.filter((stars) => {
    const lessened = wholeApproval(old, stars) && !wholeApproval(changed, stars);
    return changed.approvals[stars] && (lessened || !standingApproval(changed, stars));
  });
  const standing = STARS.map((stars) => [stars, standingApproval(changed, stars)] as const);
  changed.approvals = Object.fromEntries(standing.filter(([, approval]) => approval));
  const voice = pickBy(changed, (value, key) => !isDeepStrictEqual(value, PLAIN_VOICE[key]));
  await tx.update(shops).set({ mode, voice }).where(eq(shops.id, before.id));
  const shop = { ...before, mode, voice };
  const byMode = await recallUnsent(tx, shop, by.person);
  const reworded = RECORDED.some((setting) => !isDeepStrictEqual(old[setting], changed[setting]));
  const { recalled, redrafted } = reworded
    ? await voidDrafts(tx, shop, undefined, by.person)
    : { recalled: 0, redrafted: 0 };
  return { shop, voided: voided.length > 0, recalled: byMode + recalled, redrafted };
}

/** Takes back what the old modes approved and the new ones would not. What a person approved by a tap stands. */
async function recallUnsent(tx: Db, shop: Shop, by?: Person): Promise<number> {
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
  // The condition on `dueAt` is here so that the query can use the partial index.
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
    .select({ reply: replies, product: productModes.mode })
    .from(replies)
    .leftJoin(productModes, and(eq(productModes.shopId, shop.id), eq(productModes.productId, replies.productId)))
    .where(automatic);
  const held = unsent.filter(({ reply, product }) => {
    const rating = voice.ratingModes[reply.rating ?? 0];
    const { mode } = modeFor({ shop: shop.mode, rating, product: product ?? undefined });
    return !goesOutIn(mode, reply, reply.classification);
  });
  const ids = held.map(({ reply }) => reply.id);
  return applyToAll(tx, inArray(replies.id, ids), "undone", by);
}

/** Without `seen` it replaces whatever mode the shop has. */
export const changeMode = shopMutation("manage", (app, by, shop, mode: Mode, seen?: string) =>
  changeSettings(app, by, shop, () => (seen === undefined || seenMode(shop) === seen ? { mode } : OUTDATED)),
);

export const setTone = shopMutation("manage", (app, by, shop, tone: VoiceSettings["tone"]) =>
  changeSettings(app, by, shop, () => ({ tone })),
);
