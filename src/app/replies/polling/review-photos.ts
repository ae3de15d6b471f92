import { and, desc, eq, isNull, sql } from "drizzle-orm";
import { isAmong, isAnyOf, prepared } from "../../../db/prepared.ts";
import { replies } from "../../../db/schema/replies.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { BEFORE_SENDING } from "../../../domain/replies/lifecycle.ts";
import { MarketplaceError } from "../../../marketplaces/marketplace.ts";
import type { App } from "../../app.ts";
import { connect } from "../../shops/connect.ts";
import { doneSinceStart } from "../../shops/since-start.ts";

const REVIEWS_PER_POLL = 30;
/** No call begins later than this, so that a slow marketplace does not hold up the next poll. */
const LONGEST_SECONDS = 15;
/** Marketplaces restrict accounts that keep failing. */
const REST_SECONDS = 15 * 60;

const lacksPhotos = and(eq(replies.photos, []), isNull(replies.expiredAt));

const waitingWithoutPhotos = prepared((db) => {
  const { id, shopId, kind, externalId, productId, writtenAt, state } = replies;
  return db
    .select({ id, kind, externalId, productId, writtenAt })
    .from(replies)
    .where(
      and(
        eq(shopId, sql.placeholder("shopId")),
        eq(kind, "review"),
        isAnyOf(externalId, "ids"),
        isAmong(state, BEFORE_SENDING),
        lacksPhotos,
      ),
    )
    .orderBy(desc(writtenAt));
});

/** Fetches the links to photos that a list has only counted. It follows a poll, and never throws. */
export async function fetchPhotos(app: App, shop: Shop, externalIds: readonly string[]): Promise<void> {
  if (externalIds.length === 0) return;
  const { db, counters } = app;
  const resting = `review-photos:${shop.id}`;
  const fruitless = doneSinceStart(app);
  const until = performance.now() + LONGEST_SECONDS * 1000;
  try {
    const lacking = await waitingWithoutPhotos(db, { shopId: shop.id, ids: externalIds });
    const due = lacking.filter(({ id }) => !fruitless.has(`photos:${id}`)).slice(0, REVIEWS_PER_POLL);
    if (due.length === 0 || (await counters.get(resting)).count > 0) return;
    const marketplace = connect(app, shop, { background: true });
    for (const review of due) {
      const sighting = (await marketplace.look([review], "unanswered"))[0]?.[1];
      const photos = sighting?.seen === "present" ? sighting.item.photos : [];
      if (photos.length === 0) fruitless.add(`photos:${review.id}`);
      else
        await db
          .update(replies)
          .set({ photos })
          .where(and(eq(replies.id, review.id), lacksPhotos));
      if (sighting?.seen === "unreadable") return void (await counters.hold(resting, REST_SECONDS));
      if (performance.now() > until) return;
    }
  } catch (err) {
    if (app.stopping.aborted) return;
    app.log.warn({ shopId: shop.id, err }, "could not fetch the links to reviews' photos");
    // A crowded rate limit passes by itself, and the client keeps any pause that the marketplace asks for.
    const throttled = err instanceof MarketplaceError && err.problem === "throttled";
    if (!throttled) await Promise.allSettled([counters.hold(resting, REST_SECONDS)]);
  }
}
