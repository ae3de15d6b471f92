import { count, inArray } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { currentRevision } from "../../src/db/queries/replies.ts";
import { replies, revisions } from "../../src/db/schema/replies.ts";
import { realReviews, referenceDir } from "../support/reference.ts";
import { useRig } from "../support/rig.ts";

describe.skipIf(!referenceDir)("real reviews through the workers, with the simulated model", () => {
  const rig = useRig({ telegram: false, marketplaces: [], env: { POLL_INTERVAL_SECONDS: "120" } });

  it("each ends published once, or waiting for a person with a reason", { timeout: 600_000 }, async () => {
    const reviews = realReviews();
    const products = new Map();
    const shop = await rig.openShop("auto", {
      stock(sandbox) {
        for (const [index, { id, rating, text, pros, cons, buyer_name, product, card }] of reviews.entries()) {
          const title = product ?? "Товар";
          if (!products.has(title + card)) products.set(title + card, sandbox.addProduct({ title, description: card }));
          const productId = products.get(title + card).id;
          const createdAt = Date.now() - index * 60_000;
          sandbox.addReview({ id, productId, rating, text, pros, cons, buyerName: buyer_name ?? "", createdAt });
        }
      },
    });

    const ended = inArray(replies.state, ["published", "awaiting_approval"]);
    await expect
      .poll(() => rig.app.db.select({ count: count() }).from(replies).where(ended), {
        timeout: 580_000,
        interval: 1000,
      })
      .toEqual([{ count: reviews.length }]);

    const rows = await rig.app.db.select().from(replies).innerJoin(revisions, currentRevision);
    for (const { replies: reply, revisions: draft } of rows) {
      const written = shop.writes.filter(({ itemId }) => itemId === reply.externalId).map(({ text }) => text);
      expect(written).toEqual(reply.state === "published" ? [draft.text] : []);
      expect(draft.flags.length > 0).toBe(reply.state !== "published");
    }

    const published = (some) => some.filter((row) => row.replies.state === "published").length;
    const fiveStar = rows.filter((row) => row.replies.rating === 5);
    console.log(
      `Published ${published(rows)} of ${rows.length}; five-star ${published(fiveStar)} of ${fiveStar.length}`,
    );
    expect(published(fiveStar) / fiveStar.length).toBeGreaterThanOrEqual(0.85);
  });
});
