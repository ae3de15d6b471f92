import { raiseAlert, resolveAlerts } from "../../../db/queries/alerts.ts";
import { applyEvent } from "../../../db/queries/apply-event.ts";
import { dueReplies, postpone, sendsOf } from "../../../db/queries/replies.ts";
import type { Feed } from "../../../db/schema/shops.ts";
import { flag } from "../../../domain/replies/draft.ts";
import { backoff, DAY, HOUR, secondsSince } from "../../../domain/time.ts";
import type { ItemRef, Marketplace } from "../../../marketplaces/marketplace.ts";
import type { App } from "../../app.ts";
import { isRetired } from "../../shops/connect.ts";
import { reconcile } from "../reconcile.ts";
import { handBack } from "./hand-back.ts";

const BATCH = 100;
const ABSENT_LIMIT_SECONDS = DAY;
/** Ten business days. */
export const MODERATION_LIMIT_SECONDS = 14 * DAY;

/** An attempt that outlived its lease has lost its worker, and may or may not have landed. */
export async function recoverAttempts(app: App, feed: Feed): Promise<void> {
  for (const reply of await dueReplies(app.db, feed, ["sending"], BATCH)) {
    await applyEvent(app.db, reply, { type: "send_unknown" });
  }
}

/** Looks for one batch of sent replies on the marketplace. Absence proves nothing, so it never leads to a resend. */
export async function readBack(app: App, marketplace: Marketplace, feed: Feed): Promise<boolean> {
  const batch = await dueReplies(app.db, feed, ["submitted", "unknown"], BATCH);
  if (batch.length === 0) return false;
  const sends = await sendsOf(app.db, batch);
  const answered = [];

  for (const [reply, sighting] of await marketplace.look(batch, "answered")) {
    const standing = await reconcile(app, reply, sighting, sends.get(reply.id));
    if (standing === "settled") {
      if (sighting.seen === "present") answered.push(reply);
      continue;
    }
    const noneShown = sighting.seen === "present" && sighting.replies.every(({ status }) => status === "rejected");
    const oldReplyGone = reply.correctedText !== null && noneShown;
    const limit = reply.inModeration ? MODERATION_LIMIT_SECONDS : ABSENT_LIMIT_SECONDS;
    if (standing === "rejected") await handBack(app, reply, "rejected", flag("rejected"), oldReplyGone);
    else if (secondsSince(reply.stateSince) > limit)
      await handBack(app, reply, "unconfirmed", flag("unconfirmed"), oldReplyGone);
    else await postpone(app.db, reply, backoff(reply.tries, HOUR));
  }
  if (answered.length > 0) await markAnswered(app, marketplace, feed, answered);
  return true;
}

async function markAnswered({ db, log }: App, marketplace: Marketplace, { shopId, kind }: Feed, items: ItemRef[]) {
  if (!marketplace.markAnswered) return;
  try {
    await marketplace.markAnswered(items);
    await resolveAlerts(db, shopId, ["retired"], `${kind}:marking`);
  } catch (err) {
    log.warn({ shopId, err }, "items were not marked");
    if (isRetired(err)) await raiseAlert(db, shopId, "retired", `${kind}:marking`);
  }
}
