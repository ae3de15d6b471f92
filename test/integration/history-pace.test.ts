import { eq } from "drizzle-orm";
import { expect, it } from "vitest";
import { stepHistory } from "../../src/app/replies/history/load.ts";
import { connect } from "../../src/app/shops/connect.ts";
import { inSeconds, NOW } from "../../src/db/database.ts";
import { historyLoads } from "../../src/db/schema/history.ts";
import { replies } from "../../src/db/schema/replies.ts";
import { feeds, shops } from "../../src/db/schema/shops.ts";
import { stockAnswered } from "../../src/sandbox/marketplaces/history.ts";
import { statusOf } from "../support/history.ts";
import { useRig } from "../support/rig.ts";

const rig = useRig({ role: "bot", telegram: false, env: { HISTORY_SYNC: "on" } });

async function step(shop) {
  await rig.app.db.update(historyLoads).set({ dueAt: NOW });
  await stepHistory(rig.app, shop.id);
}

it("spends a Base token's call only when no poll or reply needs it, and then rests for an hour", async () => {
  const { db } = rig.app;
  const shop = await rig.openShop("auto", { tokenKind: "base", stock: (shop) => stockAnswered(shop, 2000) });
  await step(shop);
  await db.update(feeds).set({ polledAt: NOW, dueAt: inSeconds(11 * 60) });
  await step(shop);
  await db.update(feeds).set({ dueAt: inSeconds(30 * 60) });
  const words = { product: "", buyerName: "", text: "", pros: "", cons: "", tags: [], photos: [], fingerprint: "" };
  await db
    .insert(replies)
    .values({ ...words, shopId: shop.id, kind: "review", externalId: "1", writtenAt: NOW, dueAt: NOW });
  await step(shop);
  expect(shop.calls).toEqual([]);

  await db.delete(replies);
  await step(shop);
  expect([shop.calls.length, (await statusOf(rig, shop)).reviews]).toEqual([1, 1800]);
  const [{ dueAt }] = await db.select().from(historyLoads);
  expect(dueAt - Date.now()).toBeGreaterThan(59 * 60_000);
});

it("leaves two thirds of an hourly quota to polls and sends", async () => {
  const shop = await rig.openShop("auto", { marketplace: "yandex_market", callsPerSecond: undefined });
  const [row] = await rig.app.db.select().from(shops).where(eq(shops.id, shop.id));
  const question = shop.addQuestion({ text: "Есть?" });
  const ask = (background) =>
    connect(rig.app, row, { background }).history().repliesTo({ kind: "question", externalId: question.id });
  for (let call = 0; call < 333; call++) await ask(true);
  await expect(ask(true)).rejects.toMatchObject({ problem: "throttled" });
  expect(await ask(false)).toEqual([]);
  expect((await rig.app.counters.get(`calls:Yandex Market:${row.accountId}:answers`)).count).toBe(334);
});

it("does not hold polls and sends back when Ozon blocks a method that only history called", async () => {
  const shop = await rig.openShop("auto", { marketplace: "ozon" });
  const [row] = await rig.app.db.select().from(shops).where(eq(shops.id, shop.id));
  const review = { kind: "review", externalId: shop.addReview({ rating: 5, text: "Да" }).id };
  shop.blockedMethods.add("/v1/review/comment/list");
  const history = connect(rig.app, row, { background: true }).history();
  await expect(history.repliesTo(review)).rejects.toMatchObject({ problem: "throttled" });
  expect(await connect(rig.app, row).look([review], "unanswered")).toMatchObject([[review, { seen: "present" }]]);
});
