import { and, eq, gte, lt, sql } from "drizzle-orm";
import { inSeconds, NOW } from "../../../db/database.ts";
import { isAmong } from "../../../db/prepared.ts";
import { complaint } from "../../../db/queries/complaints.ts";
import { replies } from "../../../db/schema/replies.ts";
import { DAY, HOUR } from "../../../domain/time.ts";
import type { Marketplace } from "../../../marketplaces/marketplace.ts";
import type { App } from "../../app.ts";

/** As far back as /stats and spikes reach. */
const FOLLOWED_SECONDS = 31 * DAY;
const REST_SECONDS = 6 * HOUR;
/** Each may cost a call or two, which replies need as well. */
const LOOKUPS = 50;

/**
 * Looks whether a shop's answered or skipped complaints still exist, which no poll shows. Sellers contest these, and
 * reports quote them. One that turns up again counts again.
 */
export async function followDeletions({ db, log }: App, marketplace: Marketplace, shopId: number): Promise<void> {
  // An account with a few calls an hour has none to spare.
  if (marketplace.minPollSeconds > 0) return;
  const lastSeen = sql`greatest(${replies.lookedUpAt}, ${replies.stateSince})`;
  const due = await db
    .select()
    .from(replies)
    .where(
      and(
        eq(replies.shopId, shopId),
        eq(replies.kind, "review"),
        gte(replies.createdAt, inSeconds(-FOLLOWED_SECONDS)),
        isAmong(replies.state, ["published", "dismissed", "answered_elsewhere"]),
        eq(replies.imported, false),
        complaint,
        lt(lastSeen, inSeconds(-REST_SECONDS)),
      ),
    )
    .orderBy(lastSeen)
    .limit(LOOKUPS);
  if (due.length === 0) return;
  const sightings = await marketplace.look(due, "answered").catch((err) => {
    log.warn({ shopId, err }, "answered reviews were not looked up");
    return [];
  });
  for (const [{ id, deletedAt }, { seen }] of sightings) {
    const found = { gone: deletedAt ?? NOW, present: null, unreadable: deletedAt }[seen];
    await db.update(replies).set({ lookedUpAt: NOW, deletedAt: found }).where(eq(replies.id, id));
  }
}
