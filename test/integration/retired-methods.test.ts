import { eq } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { approve, edit } from "../../src/app/replies/decisions.ts";
import { feeds } from "../../src/db/schema/shops.ts";
import { MARKETPLACES } from "../../src/domain/marketplace.ts";
import { openByHand, useRigWithoutWorkers } from "../support/by-hand.ts";
import { openAlerts } from "../support/feeds.ts";
import { unpaced } from "../support/sales-feeds.ts";
import { stepFeed } from "../support/sales-sync.ts";

const rig = useRigWithoutWorkers();

const PATHS = {
  wildberries: () => ({
    review: "/api/v1/feedbacks",
    question: "/api/v1/questions",
    cards: "/content/v2/get/cards/list",
    read: "/api/v1/feedbacks",
    send: "/api/v1/feedbacks/answer",
    sales: "/api/v1/supplier/orders",
  }),
  ozon: () => ({
    review: "/v2/review/list",
    question: "/v1/question/list",
    cards: "/v4/product/info/attributes",
    read: "/v2/review/info",
    send: "/v1/review/comment/create",
    sales: "/v3/posting/fbo/list",
  }),
  yandex_market: ({ businessId }) => ({
    review: `/v2/businesses/${businessId}/goods-feedback`,
    question: `/v1/businesses/${businessId}/goods-questions`,
    cards: `/v2/businesses/${businessId}/offer-mappings`,
    read: `/v2/businesses/${businessId}/goods-feedback`,
    send: `/v2/businesses/${businessId}/goods-feedback/comments/update`,
    sales: `/v1/businesses/${businessId}/orders`,
  }),
};

/** The alert comes with the work, outlasts other work that succeeds, and ends when this work does. */
async function expectAlert(hand, path, work, otherKind = "question") {
  const { app, shop } = hand;
  shop.retiredMethods.add(path);
  await work();
  await hand.poll(otherKind);
  expect(await openAlerts(app, shop)).toMatchObject([{ topic: "retired" }]);
  shop.retiredMethods.clear();
  await app.db
    .update(feeds)
    .set({ publishAfter: new Date(0) })
    .where(eq(feeds.shopId, shop.id));
  await work();
  expect(await openAlerts(app, shop)).toEqual([]);
}

async function approved(hand, input) {
  const item = await hand.drafted(input);
  await hand.tap(edit, item, "Спасибо, что написали!");
  await hand.tap(approve, item);
  return item;
}

describe.each(MARKETPLACES)("on %s, a retired method raises its alert", (marketplace) => {
  async function open() {
    const hand = await openByHand(rig, "review", { marketplace });
    return { hand, paths: PATHS[marketplace](hand.shop) };
  }

  it.each([
    ["review", "question"],
    ["question", "review"],
  ])("for the list of %ss", async (kind, other) => {
    const { hand, paths } = await open();
    await expectAlert(hand, paths[kind], () => hand.poll(kind), other);
  });

  it("for cards", async () => {
    const { hand, paths } = await open();
    await expectAlert(hand, paths.cards, () => hand.receive({ text: "Из чего он?" }), "review");
  });

  it.each(["read", "send"])("for the %s in publishing, and the reply then goes out once", async (step) => {
    const { hand, paths } = await open();
    const item = await approved(hand, { rating: 4, text: "Тёплый" });
    await expectAlert(hand, paths[step], () => hand.publish());
    expect(hand.sentTo(item)).toHaveLength(1);
  });

  it("for sales", async () => {
    const { hand, paths } = await open();
    const app = { ...rig.app, counters: unpaced() };
    await expectAlert(hand, paths.sales, () => stepFeed(app, hand.shop, marketplace === "ozon" ? "fbo" : "orders"));
  });
});

it("Ozon's retired method for marking questions raises its alert too", async () => {
  const hand = await openByHand(rig, "review", { marketplace: "ozon" });
  const answer = async () => hand.published(await approved(hand, { text: "Из чего он?" }));
  await expectAlert(hand, "/v1/question/change-status", answer);
});
