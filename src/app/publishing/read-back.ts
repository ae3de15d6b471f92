import { advance } from "../../db/queries/apply-event.ts";
import { dueReplies, postpone, sendsOf } from "../../db/queries/replies.ts";
import type { Shop } from "../../db/schema/shops.ts";
import type { Marketplace } from "../../marketplaces/marketplace.ts";
import type { App } from "../app.ts";
import { reconcile } from "../replies/reconcile.ts";
import { backoff, DAY, HOUR, secondsSince } from "../timing.ts";
import { handBack } from "./hand-back.ts";

const BATCH = 100;
const ABSENT_LIMIT_SECONDS = DAY;
/** Ten business days. */
const MODERATION_LIMIT_SECONDS = 14 * DAY;

/** An attempt that outlived its lease has lost its worker, and may or may not have landed. */
export async function recoverAttempts(app: App, shop: Shop): Promise<void> {
  for (const reply of await dueReplies(app.db, shop.id, ["sending"], BATCH)) {
    await advance(app.db, reply, { type: "send_unknown" });
  }
}

/** Looks for one batch of sent replies on the marketplace. Absence proves nothing, so it never leads to a resend. */
export async function readBack(app: App, marketplace: Marketplace, shop: Shop): Promise<boolean> {
  const batch = await dueReplies(app.db, shop.id, ["submitted", "unknown"], BATCH);
  if (batch.length === 0) return false;
  const sends = await sendsOf(app.db, batch);

  for (const [reply, sighting] of await marketplace.look(batch, "answered")) {
    const standing = await reconcile(app, reply, sighting, sends.get(reply.id));
    if (standing === "settled") continue;
    const limit = reply.inModeration ? MODERATION_LIMIT_SECONDS : ABSENT_LIMIT_SECONDS;
    if (standing === "rejected") await handBack(app, reply, "rejected");
    else if (secondsSince(reply.stateSince) > limit) await handBack(app, reply, "unconfirmed");
    else await postpone(app.db, reply, backoff(reply.tries, HOUR));
  }
  return true;
}
