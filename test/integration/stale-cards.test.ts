import { expect, it } from "vitest";
import { raiseAlert } from "../../src/db/queries/alerts.ts";
import { products } from "../../src/db/schema/shops.ts";
import { openByHand, useRigWithoutWorkers } from "../support/by-hand.ts";

// The stand-in leaves its documents on purpose here.
const rig = useRigWithoutWorkers({ marketplaces: [] });

const QUESTION = { text: "Какой состав?" };
const CARDS = "/content/v2/get/cards/list";
const HELD = {
  state: "awaiting_approval",
  reasons: ["stale_card"],
  draft: { text: expect.stringContaining("акрил") },
};

const reshapeCards = (change) => (shop) => {
  shop.reshape = (json, path) => (path === CARDS ? change(json) : json);
};

it.each([
  ["its method is retired", (shop) => shop.retiredMethods.add(CARDS)],
  ["its row can't be read", reshapeCards((json) => json.replace('"title":"Плед"', '"title":{}'))],
  ["its page can't be read", reshapeCards((json) => json.replace('"cards":', '"rows":'))],
  ["its response is cut short", reshapeCards((json) => json.slice(0, 10))],
])("an answer from a stored card waits for a person while %s", async (_, spoil) => {
  const hand = await openByHand(rig, "auto");
  const drafted = async (input) => rig.replyTo(await hand.drafted(input));
  expect(await drafted(QUESTION)).toMatchObject({ state: "approved" });

  spoil(hand.shop);
  expect(await drafted(QUESTION)).toMatchObject(HELD);
  expect(await drafted({ rating: 5, text: "Тёплый плед" })).toMatchObject({ state: "approved" });

  hand.shop.retiredMethods.clear();
  hand.shop.reshape = undefined;
  expect(await drafted(QUESTION)).toMatchObject({ state: "approved" });
});

it("so does one in a shop whose token has lost its right to cards", async () => {
  const hand = await openByHand(rig, "auto", { categories: ["feedbacks"] });
  const stored = { shopId: hand.shop.id, productId: hand.product.id, title: "Плед", card: "Состав: акрил" };
  await hand.db.insert(products).values(stored);
  expect(await rig.replyTo(await hand.drafted(QUESTION))).toMatchObject(HELD);
});

it("and one that is drafted only after the right was lost", async () => {
  const hand = await openByHand(rig, "auto");
  const question = await hand.receive(QUESTION);
  await raiseAlert(hand.db, hand.shop.id, "no_cards");
  await hand.draft();
  expect(await rig.replyTo(question)).toMatchObject(HELD);
});
