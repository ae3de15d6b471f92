import { and, eq, sql } from "drizzle-orm";
import { omit, pick } from "es-toolkit";
import { applyToAll } from "../../../db/queries/apply-to-all.ts";
import { replies } from "../../../db/schema/replies.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { goesOutIn } from "../../../domain/replies/draft.ts";
import { RISK } from "../../../domain/replies/risk.ts";
import { modeFor } from "../../../domain/voice/modes.ts";
import { voiceIn } from "../../../domain/voice/voice.ts";
import { shopMutation, shopQuery } from "../../access/use-case.ts";
import { newApproval, shownDigest, standingApproval, wholeApproval } from "./approvals.ts";
import { changeSettings } from "./settings.ts";

const waitingRatings = (shopId: number, stars: number) =>
  and(
    eq(replies.shopId, shopId),
    sql`${replies.state} = 'awaiting_approval'`,
    eq(replies.risk, RISK.template),
    eq(replies.rating, stars),
  );

export const templateView = shopQuery("decide", async ({ db }, _, shop, stars: number) => {
  const voice = voiceIn(shop);
  return {
    digest: shownDigest(voice, stars),
    approval: standingApproval(voice, stars),
    whole: wholeApproval(voice, stars) !== undefined,
    waiting: await db.$count(replies, waitingRatings(shop.id, stars)),
  };
});

/** What becomes of a new bare rating with these stars, unless its product has a rule. */
export function templateState(shop: Shop, stars: number): "approved" | "partly" | "automatic" | "waiting" {
  const voice = voiceIn(shop);
  if (standingApproval(voice, stars)) return wholeApproval(voice, stars) ? "approved" : "partly";
  const { mode } = modeFor({ shop: shop.mode, rating: voice.ratingModes[stars] });
  return goesOutIn(mode, { kind: "review", rating: stars }, null) ? "automatic" : "waiting";
}

/**
 * Approves the words that `digest` names for all waiting and future bare ratings with these stars. The waiting ones are
 * written again, since they may have older words. `released` is undefined when the words have changed since they were shown.
 */
export const approveTemplate = shopMutation("decide", async (app, by, shop, stars: number, digest: string) => {
  if (!shop.canPublish) return { refused: "drafts_only" } as const;
  let released: number | undefined;
  const changed = await changeSettings(app, by, shop, async (voice) => {
    if (shownDigest(voice, stars) !== digest) return {};
    released = await applyToAll(app.db, waitingRatings(shop.id, stars), "settings_changed", by.member);
    const approval = wholeApproval(voice, stars) ?? newApproval(voice, stars, pick(by.member, ["id", "name"]));
    return { approvals: { ...voice.approvals, [stars]: approval } };
  });
  return { ...changed, released };
});

export const withdrawTemplate = shopMutation("decide", (app, by, shop, stars: number) =>
  changeSettings(app, by, shop, ({ approvals }) => ({ approvals: omit(approvals, [stars]) })),
);
