import { describe, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { approve, edit, skip } from "../../src/app/replies/decisions.ts";
import { listShops } from "../../src/app/shops/list-shops.ts";
import { alerts, feeds } from "../../src/db/schema/shops.ts";
import { MARKETPLACES } from "../../src/domain/marketplace.ts";
import { labels } from "../support/chat.ts";
import { useRig } from "../support/rig.ts";
import { portOf } from "../support/web.ts";

const rig = useRig({ marketplaces: MARKETPLACES, env: { HTTP_PORT: "0" } });

const PRAISE = { rating: 5, text: "Отличная кружка" };
const act = ({ id, revision }) => ({ replyId: id, revision });
const texts = (item) => item.replies.map(({ text }) => text);

describe.each([
  ["wildberries", "только один раз"],
  ["ozon", "будет удалён"],
  ["yandex_market", "модерацию"],
])("on %s", (marketplace, warning) => {
  it("replies and answers go out once through lost responses, and the seller's own are left alone", async () => {
    const stock = (shop) => {
      const productId = shop.addProduct({ title: "Чайник", characteristics: { Мощность: "2200 Вт" } }).id;
      shop.addReview({ ...PRAISE, productId });
      shop.addQuestion({ productId, text: "Какая мощность?" });
      shop.answerInCabinet(shop.addReview({ rating: 5, text: "Уже ответили" }).id, "Спасибо!");
      shop.fail({ on: "write", fault: "disconnect_after", times: 2 });
    };
    const shop = await rig.openShop("auto", { marketplace, stock });
    const [review, question] = shop.items();
    for (const item of [review, question]) await rig.reaches(item, "published");
    expect(shop.writes).toHaveLength(2);
    expect(texts(question)).toEqual([expect.stringContaining("2200 Вт")]);
    expect(JSON.stringify(rig.models.calls)).not.toContain("Уже ответили");
  });

  it("a reply that went out by itself is found in /recent and corrected, after a warning", async () => {
    const shop = await rig.openShop("auto", { marketplace });
    const item = shop.addReview(PRAISE);
    await rig.reaches(item, "published");
    rig.admin.send("/recent");
    await rig.admin.tap(await rig.message("Опубликованные ответы", `${shop.name} ·`), "1");
    await rig.admin.tap(await rig.message(`${shop.name} ·`, "✅ Опубликован"), "Исправить ответ");
    await rig.message("Напишите текст ответа", warning);

    rig.admin.send("Спасибо, нам приятно!");
    const preview = await rig.message(`${shop.name} ·`, "Исправление ждёт", warning);
    await rig.admin.tap(preview, "Опубликовать");
    const done = await rig.shows(preview, "✅ Опубликован");
    expect(texts(item)).toEqual(["Спасибо, нам приятно!"]);
    expect(labels(done).some((label) => label.includes("Исправить"))).toBe(marketplace !== "wildberries");
  });

  it("the card follows a buyer's edit, and then an answer from the cabinet", async () => {
    const shop = await rig.openShop("review", { marketplace });
    const item = shop.addReview(PRAISE);
    const first = await rig.message(`${shop.name} ·`, PRAISE.text);
    shop.editItem(item.id, { rating: 2, text: "Ручка сломалась" });
    const second = await rig.message(`${shop.name} ·`, "Ждёт вашего решения", "Ручка сломалась");
    await rig.shows(first, "Карточка устарела");
    shop.answerInCabinet(item.id, "Ответили сами");
    expect((await rig.shows(second, "Уже есть другой ответ")).text).toContain("Ответили сами");
  });
});

it("a correction that is dropped leaves the published reply as it was", async () => {
  const shop = await rig.openShop("auto");
  const item = shop.addReview(PRAISE);
  const published = await rig.reaches(item, "published");
  expect(await edit(rig.app, rig.admin, act(published), published.postedText)).toEqual({ refused: "unchanged" });
  await edit(rig.app, rig.admin, act(published), "Другой текст");
  await skip(rig.app, rig.admin, act(await rig.replyTo(item)));
  expect((await rig.reaches(item, "published")).postedText).toBe(published.postedText);
  expect(shop.writes).toHaveLength(1);
});

describe.each(MARKETPLACES)("a correction on %s", (marketplace) => {
  async function correct(prepare) {
    const shop = await rig.openShop("auto", { marketplace, stock: (stocked) => stocked.addReview(PRAISE) });
    const [item] = shop.items();
    await edit(rig.app, rig.admin, act(await rig.reaches(item, "published")), "Другой текст");
    prepare(shop);
    await approve(rig.app, rig.admin, act(await rig.replyTo(item)));
    return { shop, item };
  }

  it("that is refused comes back to the person", async () => {
    const { item } = await correct((shop) => shop.fail({ on: "write", fault: "refuse", times: Infinity }));
    expect((await rig.reaches(item, "needs_attention")).reasons).toEqual(["refused"]);
  });

  it("that moderation rejects says that the buyer now sees no reply", async () => {
    const { shop, item } = await correct((slow) => Object.assign(slow, { moderation: "manual" }));
    await rig.reaches(item, "submitted");
    shop.moderate(item.id, "rejected");
    const rejected = await rig.reaches(item, "needs_attention");
    expect(rejected.reasons).toEqual(["rejected", "old_reply_gone"]);
    await skip(rig.app, rig.admin, act(rejected));
    await rig.reaches(item, "dismissed");
  });
});

it("a follow-up review on Wildberries gets a reply of its own, and its card says what it is", async () => {
  const shop = await rig.openShop("praise");
  const first = shop.addReview(PRAISE);
  await rig.reaches(first, "published");
  shop.addReview({ rating: 2, text: "Через месяц сломалась", parentId: first.id });
  await rig.message("Через месяц сломалась", "дополнение к отзыву");
});

describe("on Ozon", () => {
  const openShop = (stock) => rig.openShop("auto", { marketplace: "ozon", stock });

  it("a lapsed plan stops questions alone, is told once, and ends by itself; bare ratings cost nothing", async () => {
    const shop = await openShop((lapsed) => Object.assign(lapsed.subscriptions, { question: false }));
    const [bare, question] = [shop.addReview({ rating: 5 }), shop.addQuestion({ text: "Есть крышка?" })];
    await rig.reaches(shop.addReview(PRAISE), "published");
    await rig.message(shop.name, "Вопросы недоступны");
    expect(await rig.replyTo(bare)).toBeUndefined();

    shop.subscriptions.question = true;
    await rig.reaches(question, "awaiting_facts");
    await rig.message(shop.name, "Вопросы снова доступны");
  });

  it("a key that serves only reviews raises one alert, which stays open while they go on", async () => {
    const shop = await rig.openShop("auto", { marketplace: "ozon", roles: ["review", "product"] });
    await rig.reaches(shop.addReview(PRAISE), "published");
    expect(await rig.app.db.select().from(alerts)).toMatchObject([{ topic: "token", resolvedAt: null }]);
  });

  it("a review's photos take one call, and failing to get them costs the review nothing", async () => {
    const shop = await rig.openShop("review", { marketplace: "ozon" });
    const calls = (path) => shop.calls.filter((call) => call.path === path).length;
    const [pictured, plain] = [2, 0].map((photos) => shop.addReview({ ...PRAISE, photos }));
    const { revision } = await rig.reaches(pictured, "awaiting_approval");
    await expect.poll(async () => (await rig.replyTo(pictured)).photos).toHaveLength(2);
    const [link] = (await rig.replyTo(pictured)).photos;
    expect((await fetch(link)).headers.get("content-type")).toMatch(/^image\//);

    shop.retiredMethods.add("/v2/review/info");
    await rig.reaches(shop.addReview({ ...PRAISE, photos: 1 }), "awaiting_approval");
    const listed = calls("/v2/review/list");
    await expect.poll(() => calls("/v2/review/list")).toBeGreaterThan(listed + 4);
    expect(calls("/v2/review/info")).toBe(2);
    expect(await rig.replyTo(pictured)).toMatchObject({ revision, photos: { length: 2 } });
    expect(await rig.replyTo(plain)).toMatchObject({ photos: [] });
    expect((await rig.app.db.select().from(alerts)).filter(({ shopId }) => shopId === shop.id)).toEqual([]);
  });

  it("a retired method pauses that shop alone, until it answers again", async () => {
    const shop = await openShop((old) => old.retiredMethods.add("/v2/review/list"));
    const item = shop.addReview(PRAISE);
    await rig.message(shop.name, "отключила метод");
    await rig.reaches((await openShop(() => {})).addReview(PRAISE), "published");
    shop.retiredMethods.clear();
    await rig.reaches(item, "published");
  });

  it("an answer that may be the seller's own makes a person decide", async () => {
    const shop = await openShop((asked) => {
      const productId = asked.addProduct({ title: "Чайник", characteristics: { Мощность: "2200 Вт" } }).id;
      asked.commentAsBuyer(asked.addQuestion({ productId, text: "Какая мощность?" }).id, "Вроде два киловатта");
    });
    const [question] = shop.items();
    const held = await rig.reaches(question, "needs_attention");
    expect([held.draft.flags, shop.writes]).toEqual([[{ kind: "maybe_answered", quote: "Вроде два киловатта" }], []]);
    await approve(rig.app, rig.admin, act(held));
    await rig.reaches(question, "published");
  });

  it("a review that takes no reply yet waits without holding up the others", async () => {
    const shop = await openShop((early) => early.delayedReviews.add(early.addReview(PRAISE).id));
    const [delayed] = shop.items();
    await expect.poll(() => rig.replyTo(delayed)).toMatchObject({ state: "approved", tries: 1 });
    await rig.reaches(shop.addReview(PRAISE), "published");
    shop.delayedReviews.clear();
    await rig.reaches(delayed, "published");
  });
});

it("a Base token on Wildberries gives drafts only, and the owner is told how to get a Personal one", async () => {
  const stock = (shop) => [shop.addReview(PRAISE), shop.addQuestion({ text: "Есть крышка?" })];
  const shop = await rig.openShop("auto", { tokenKind: "base", callsPerSecond: undefined, stock });
  await rig.message(shop.name, "Персональный токен");
  const card = await rig.message(`${shop.name} ·`, "Токен не позволяет публиковать");
  expect(card.buttons.flat().filter(({ style }) => style === "success")).toEqual([]);
  expect(shop.calls.filter(({ status }) => status === 429)).toEqual([]);
});

it("with a Base token's few calls, a card still learns that the seller pasted the draft into the cabinet", async () => {
  const shop = await rig.openShop("auto", { tokenKind: "base", stock: (base) => base.addReview(PRAISE) });
  const [item] = shop.items();
  // The questions may take the one call first, which puts the reviews off for minutes.
  const stateAfterPoll = async () => {
    await rig.app.db.update(feeds).set({ dueAt: new Date(0) });
    return (await rig.replyTo(item))?.state;
  };
  await expect.poll(stateAfterPoll).toBe("awaiting_approval");
  shop.answerInCabinet(item.id, "Спасибо!");
  await expect.poll(stateAfterPoll).toBe("answered_elsewhere");
});

it("a push from Yandex Market brings a poll forward, and its content is ignored", async () => {
  await rig.restart({ POLL_INTERVAL_SECONDS: "3600" });
  const shop = await rig.openShop("auto", { marketplace: "yandex_market" });
  const port = portOf(rig);
  const push = (body) => fetch(`http://127.0.0.1:${port}/notification`, { method: "POST", body: JSON.stringify(body) });
  const nextPolls = async () => (await rig.app.db.select().from(feeds)).map(({ dueAt }) => dueAt - Date.now() > 60_000);
  await expect.poll(nextPolls).toEqual([true, true]);

  expect(await (await push({ notificationType: "PING" })).json()).toEqual({
    name: "otklik",
    version: expect.any(String),
    time: expect.any(String),
  });
  expect((await push("nonsense")).status).toBe(400);
  const item = shop.addReview(PRAISE);
  await push({
    notificationType: "GOODS_FEEDBACK_CREATED",
    businessId: Number(shop.businessId),
    feedbackId: 1,
    text: "Ложь",
  });
  await rig.reaches(item, "published");
  expect((await listShops(rig.app, OPERATOR))[0].replies).toEqual([{ state: "published", count: 1 }]);
});
