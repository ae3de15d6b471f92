import { eq, isNull, sql } from "drizzle-orm";
import { range, sumBy } from "es-toolkit";
import { afterEach, describe, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { openWorkspace, setTimeZone } from "../../src/app/access/manage-workspaces.ts";
import { defaultWorkspaceId } from "../../src/app/access/workspaces.ts";
import { budgetOf } from "../../src/app/models/spending.ts";
import { workspaceRoute } from "../../src/app/models/workspace-route.ts";
import { runAlarms } from "../../src/app/operations/monitoring/alarms.ts";
import { createBot } from "../../src/bot/bot.ts";
import { budgets, modelCalls } from "../../src/db/schema/models.ts";
import { notices } from "../../src/db/schema/notices.ts";
import { auditEvents, replies, revisions } from "../../src/db/schema/replies.ts";
import { outages, subscriptions, watch } from "../../src/db/schema/reports.ts";
import { alerts, feeds, shops } from "../../src/db/schema/shops.ts";
import { classifyPrompt } from "../../src/domain/prompts/classify.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { labels } from "../support/chat.ts";
import { review } from "../support/messages.ts";
import { useRig } from "../support/rig.ts";

const rig = useRig({ marketplaces: [], env: { YANDEX_CONCURRENCY: "4" } });
const MINUTE = 60;
const HOUR = 3600;
const DAY = 24 * HOUR;

afterEach(async () => {
  for (const table of [subscriptions, outages, notices, budgets, modelCalls]) await rig.app.db.delete(table);
  await setTimeZone(rig.app, OPERATOR, "Europe/Moscow");
});

const ago = (seconds) => new Date(Date.now() - seconds * 1000);
const plain = ({ text }) => text.replaceAll("\u00a0", " ");
const got = (user, part) => user.messages().filter(({ text, fromBot }) => fromBot && text.includes(part));

/** Waits until a whole round of checks has begun and ended, and all that it raised is sent. */
async function settled() {
  const pulse = async () => (await rig.app.db.select().from(watch))[0]?.checkedAt.getTime();
  for (const _ of range(2)) await expect.poll(pulse).not.toBe(await pulse());
  await rig.delivered();
}

/** A shop that is not polled, for a history that the test writes itself. */
async function storedShop(name, workspaceId) {
  workspaceId ??= await defaultWorkspaceId(rig.app.db);
  const shop = { workspaceId, name, marketplace: "wildberries", mode: "auto", createdAt: ago(60 * DAY) };
  return (await rig.app.db.insert(shops).values(shop).returning())[0];
}

let stored = 0;
const BLANK = { kind: "review", product: "", buyerName: "", text: "", pros: "", cons: "", tags: [], photos: [] };
function store(shop, items) {
  const rows = items.map(({ at = ago(HOUR), ...item }) => ({
    ...BLANK,
    ...{
      shopId: shop.id,
      externalId: `${++stored}`,
      fingerprint: "",
      state: "dismissed",
      writtenAt: at,
      createdAt: at,
    },
    ...item,
  }));
  return rig.app.db.insert(replies).values(rows).returning();
}

describe("the digest", () => {
  it("comes once a day through a restart, on an empty day too, and admits downtime", async () => {
    const [mine, other] = [await rig.openShop("auto"), await rig.openShop("auto")];
    const [owner, olga, petr] = [
      await rig.hire("owner"),
      await rig.hire("manager", { shops: [mine] }),
      await rig.hire("manager"),
    ];
    const items = [mine.addReview({ rating: 5 }), other.addReview({ rating: 5, text: "Отличная кружка" })];
    const settings = await olga.press(await olga.say("/digest", "Итоги дня"), "Рассылка", "не приходят");
    await olga.press(settings, "Присылать", "09:00");
    for (const item of items) await rig.reaches(item, "published");

    await rig.pass(36 * HOUR);
    const digest = plain(await owner.message("Итоги дня"));
    expect(digest).toMatch(/Я не работал: 36 ч[\s\S]+С ответом: 100% \(2 из 2\)[\s\S]+Расходы на модели: 0,\d\d ₽/);
    expect(digest).toMatch(new RegExp(`✅ ${other.name}: проверен \\d\\d\\.\\d\\d, \\d\\d:\\d\\d`));
    const hers = plain(await olga.message("Я не работал"));
    expect(hers).toContain("(1 из 1)");
    expect(hers).not.toMatch(new RegExp(`₽|${other.name}`));

    await rig.restart();
    await settled();
    expect([owner, petr].map((user) => got(user, "Итоги дня").length)).toEqual([1, 0]);

    await rig.pass(3 * DAY);
    await owner.message("Итоги дня", "Новых отзывов и вопросов не было");
    await settled();
    expect(got(owner, "Итоги дня")).toHaveLength(2);

    // No choice of hour brings today a second digest.
    const { personId: id } = owner;
    const schedule = await owner.press(await owner.message("Итоги дня"), "Рассылка");
    await owner.press(schedule, "23:00", "23:00. ");
    const dueIn = async (timeZone) => {
      const [{ digestAt }] = await rig.app.db.select().from(subscriptions).where(eq(subscriptions.personId, id));
      return digestAt.toLocaleString("sv", { timeZone });
    };
    const tomorrow = (timeZone) => `${ago(-DAY).toLocaleDateString("sv", { timeZone })} 23:00:00`;
    expect(await dueIn("Europe/Moscow")).toBe(tomorrow("Europe/Moscow"));
    await setTimeZone(rig.app, owner, "Asia/Kamchatka");
    await expect.poll(() => dueIn("Asia/Kamchatka")).toBe(tomorrow("Asia/Kamchatka"));
  });
});

describe("/stats", () => {
  it("gives the figures worked out by hand, by the workspace's days", async () => {
    const [shop, idle] = [await storedShop("Дом"), await storedShop("Сад")];
    const { workspaceId } = shop;
    await setTimeZone(rig.app, OPERATOR, "Asia/Vladivostok");
    const yesterday = ago(DAY).toLocaleDateString("sv", { timeZone: "Asia/Vladivostok" });
    const minute = (number) => new Date(Date.parse(`${yesterday}T00:00+10:00`) + number * 60_000);

    // When it came, in minutes from yesterday's midnight; its state; its events; the minutes until it was published.
    const history = [
      [0, "published", "confirmed", 2, { rating: 5 }],
      [600, "published", "confirmed", 4, { kind: "question" }],
      [600, "published", "confirmed correction_typed edited approved", 10, { rating: 5 }],
      [600, "published", "approved confirmed", 60, { rating: 2 }],
      [600, "published", "edited approved confirmed", 125, { rating: 1 }],
      [600, "published", "confirmed", 1, { rating: 4, writtenAt: ago(90 * DAY) }],
      [600, "submitted", "rewrite_requested approved", 0, { rating: 3 }],
      [600, "dismissed", "edited skipped", 0, { rating: 1 }],
      [600, "dismissed", "skipped", 0, { kind: "question" }, "no draft"],
      [600, "awaiting_approval", "approved undone", 0, { rating: 5 }],
      [600, "withdrawn", "withdrawn", 0, { rating: 5 }],
      [1439, "answered_elsewhere", "answered_elsewhere", 0, { rating: 5 }],
      [-1, "published", "confirmed", 1, { rating: 5 }],
      [1440, "withdrawn", "withdrawn", 0, { rating: 5 }],
    ];
    for (const [came, state, events, minutes, columns, noDraft] of history) {
      const approvedAt = /approved|confirmed/.test(events) ? minute(came) : null;
      const [{ id: replyId }] = await store(shop, [{ at: minute(came), state, approvedAt, ...columns }]);
      const text = noDraft ? null : "Спасибо!";
      await rig.app.db.insert(revisions).values({ replyId, number: 1, text, flags: [], source: "model" });
      const trail = { replyId, state, revision: 1, createdAt: minute(came + minutes) };
      await rig.app.db.insert(auditEvents).values(events.split(" ").map((event) => ({ ...trail, event })));
    }
    const call = (at, roubles, columns) => ({
      ...{ workspaceId, purpose: "replies", task: "reply", model: "m", promptHash: "" },
      ...{ createdAt: minute(at), costNanoroubles: roubles * 1e9, ...columns },
    });
    await rig.app.db
      .insert(modelCalls)
      .values([call(0, 1.25, { shopId: shop.id }), call(5, 2), call(5, 40, { purpose: "studies" }), call(-1, 100)]);

    const owner = await rig.hire("owner");
    const week = await owner.say("/stats", "Все магазины");
    expect(plain(week)).toMatch(/С ответом: 67% \(8 из 12\)[\s\S]+103,25 ₽/);
    const day = await owner.press(week, "Вчера");
    expect(plain(day).split("\n").slice(1)).toEqual([
      "Отзывов: 9 (1–3★: 4) · вопросов: 2",
      "С ответом: 64% (7 из 11)",
      "Отправляются или на модерации: 1",
      "Время до ответа: половина — за 10 мин, 90% — за 2 ч 5 мин",
      "Без участия людей: 67% (4 из 6)",
      "Черновиков изменили: 50% (2 из 4)",
      "Черновиков пропустили: 25% (1 из 4)",
      "Расходы на модели: 3,25 ₽",
    ]);
    expect(day.photo.bytes.toString("latin1", 1, 4)).toBe("PNG");
    await expect.poll(() => got(owner, "📊")).toHaveLength(1);

    const one = await owner.press(day, "Дом", "📊 Дом", "1,25");
    const today = await owner.press(one, "Сегодня");
    expect(today.text).toContain("не было");
    expect(today.text).not.toContain("%");
    await owner.press(today, "Как это считается", "Asia/Vladivostok");

    const analyst = await rig.hire("analyst", { shops: [idle] });
    const theirs = await analyst.say("/stats", "Сад", "не было");
    expect(theirs.text).not.toContain("₽");
    for (const data of [`stats:week:${shop.id}:0`, `worst:${shop.id}:0`, `worstOf:${shop.id}`]) {
      expect((await analyst.tap(theirs, data)).text).toContain("нет доступа");
    }
  });
});

describe("complaints", () => {
  const reviews = (count, productId, rating, columns) => range(count).map(() => ({ productId, rating, ...columns }));
  const about = (owner, topics, text) => ({
    text,
    classification: { sentiment: "negative", owner, topics, alerts: [] },
  });

  it("are listed by cause with quotes, on demand and each week", async () => {
    const shop = await storedShop("Дом");
    const owner = await rig.hire("owner");
    const signed = { ...about("seller", ["defect"], "Течёт, звоните +7 912 345-67-89"), buyerName: "Анна Смирнова" };
    await store(shop, [
      ...reviews(3, "1", 1, { product: "Чайник", ...signed }),
      ...reviews(4, "2", 2, about("seller", [], "Не то")),
      ...reviews(60, "2", 5),
      ...reviews(1, "3", 5, about("seller", ["damaged"], "Коробка мятая")),
      ...reviews(2, "4", 2, about("marketplace", ["damaged", "delivery"], "Курьер уронил")),
      ...reviews(5, "5", 1),
      ...reviews(4, "1", 1, { ...about("seller", ["defect"], "Удалён до ответа"), state: "withdrawn", at: ago(1) }),
      ...reviews(4, "1", 1, { ...about("seller", ["defect"], "Удалён после"), deletedAt: ago(1), at: ago(1) }),
      ...reviews(9, "6", 1, { ...about("seller", ["defect"], "Давно"), writtenAt: ago(8 * DAY) }),
    ]);
    const list = (await owner.say("/worst", "Жалобы за 7 дней · Дом")).text;
    expect(list.split("\n").filter((line) => !/★|написанным с/.test(line))).toEqual([
      "👎 Жалобы за 7 дней · Дом",
      "Отзывов с жалобой: 15 из 75",
      "Из них без понятной причины: 5",
      ...["", "Товар: 7", "Чайник (1)", "жалоб: 3, всего отзывов: 3", "Артикул 2", "жалоб: 4, всего отзывов: 64"],
      ...["", "Упаковка: 1", "Артикул 3", "жалоб: 1, всего отзывов: 1"],
      ...["", "Доставка: 2", "Артикул 4", "жалоб: 2, всего отзывов: 2"],
    ]);
    expect(list).toContain("1★ Течёт, звоните […]");
    expect(list).not.toMatch(/Смирнова|Удалён/);

    await expect.poll(() => rig.app.db.$count(subscriptions)).toBe(2);
    await rig.app.db.update(subscriptions).set({ worstAt: ago(1) });
    await settled();
    expect(got(owner, "Товар: 7")).toHaveLength(2);
    const [{ worstAt }] = await rig.app.db.select().from(subscriptions);
    expect(worstAt.toLocaleString("en", { timeZone: "Europe/Moscow", weekday: "short", hour: "numeric" })).toMatch(
      /Mon,? 9\sAM/,
    );
  });

  it.each(["wildberries", "ozon", "yandex_market"])(
    "leave the list once deleted on %s, answered or not",
    async (marketplace) => {
      const shop = await rig.openShop("review", { marketplace });
      const texts = ["Скол на ручке", "Скол на дне", "Скол на крышке"];
      const [kept, answered, waiting] = texts.map((text) => shop.addReview({ rating: 2, text }));
      for (const item of [kept, answered]) {
        await rig.admin.tap(await rig.message(shop.name, item.text), "Опубликовать");
        await rig.reaches(item, "published");
      }
      await rig.reaches(waiting, "awaiting_approval");
      await rig.admin.say("/worst", "с жалобой: 3 из 3");

      for (const { id } of [answered, waiting]) shop.deleteItem(id);
      await rig.pass(7 * HOUR);
      await rig.reaches(waiting, "withdrawn");
      await expect.poll(async () => (await rig.replyTo(answered)).deletedAt).not.toBeNull();
      expect((await rig.admin.say("/worst", "с жалобой: 1 из 1")).text).not.toMatch(/на дне|на крышке/);
      await rig.admin.say("/stats", "Отзывов: 1 (1–3★: 1)");
    },
  );

  it("raise one alert for a spike, and none for better sales, deleted reviews or a backlog", async () => {
    const [shop, fresh] = [await storedShop("Дом"), await storedShop("Новый")];
    await rig.app.db
      .update(shops)
      .set({ createdAt: ago(MINUTE) })
      .where(eq(shops.id, fresh.id));
    const [owner, manager] = [await rig.hire("owner"), await rig.hire("manager")];
    const past = (id) => [...reviews(36, id, 5, { at: ago(10 * DAY) }), ...reviews(4, id, 1, { at: ago(10 * DAY) })];
    const spike = [...past("1"), ...reviews(8, "1", 1, { product: "Чайник", text: "Течёт" }), ...reviews(2, "1", 5)];
    await store(shop, [
      ...spike,
      ...[...past("2"), ...reviews(20, "2", 1), ...reviews(180, "2", 5)],
      ...[...past("4"), ...reviews(30, "4", 1, { state: "withdrawn" })],
      ...[...past("3"), ...reviews(30, "3", 1, { writtenAt: ago(40 * DAY) })],
    ]);
    await store(
      fresh,
      spike.map((item) => ({ ...item, createdAt: ago(1) })),
    );

    await rig.pass(HOUR);
    expect((await owner.message("Всплеск")).text.split("\n")).toEqual([
      ...["📈 Всплеск плохих оценок · Дом", "", "Чайник (1)"],
      ...["1–3★ за 3 дня: 80% (8 из 10)", "За 4 недели до этого: 10% (4 из 40)", "1★ Течёт", "1★ Течёт"],
    ]);
    await rig.pass(13 * HOUR);
    await settled();
    expect([owner, manager].map((user) => got(user, "Всплеск").length)).toEqual([1, 0]);
  });
});

describe("the monthly cap", () => {
  async function setCap(owner, roubles, purpose = "ответы") {
    await owner.press(await owner.say("/budget", "Расходы"), `Лимит: ${purpose}`, "сколько рублей");
    return owner.say(roubles, "Расходы");
  }
  const sent = (item) => expect.poll(() => item.replies).toHaveLength(1);
  const spend = (roubles) => rig.app.db.update(budgets).set({ spent: roubles * 1e9 });

  it("warns once at 80% and at 100%, keeps templates and people going, and offers to draft the rest", async () => {
    const shop = await rig.openShop("auto");
    const owner = await rig.hire("owner");
    await setCap(owner, "100 ₽");
    await spend(80);
    await owner.message("на исходе", "80\u00a0₽ из 100\u00a0₽");
    await spend(100);
    await owner.message("исчерпан, потрачено", "предложу");

    const [bare, byHand, held] = ["", "Скол на ручке", "Отличная кружка"].map((text) =>
      shop.addReview({ rating: 5, text }),
    );
    await sent(bare);
    expect((await rig.reaches(held, "awaiting_approval")).reasons).toEqual(["over_budget"]);
    await owner.press(await owner.message("Скол на ручке", "лимит"), "Ответить");
    await owner.press(await owner.say("Спасибо, что написали.", "Спасибо, что написали."), "Опубликовать");
    await sent(byHand);
    expect((await owner.tap(await owner.message("исчерпан, потрачено"), "draftHeld:1")).text).toContain("поднимите");

    expect(labels(await setCap(owner, "200"))).toContain("Подготовить черновики · 1");
    await setCap(owner, "100");
    await settled();
    expect(["на исходе", "исчерпан, потрачено", "снова"].map((part) => got(owner, part).length)).toEqual([1, 1, 0]);

    await rig.app.db.update(budgets).set({ monthEndsAt: ago(1) });
    const offer = await owner.message("снова позволяет", "в очереди: 1");
    expect(rig.models.calls).toEqual([]);
    await owner.press(offer, "Подготовить", "Готовлю черновики: 1");
    await sent(held);
    expect((await budgetOf(rig.app.db, owner.workspaceId)).spent).toBeLessThan(1e9);
  });

  it("stays within the admin's ceiling, and a study overshoots its own by the calls in flight at most", async () => {
    const workspaceId = await openWorkspace(rig.app, OPERATOR, "ИП Иванова");
    const owner = await rig.hire("owner", { workspaceId });
    let screen = await rig.admin.say("/budget", "Расходы");
    for (const label of ["Потолки", "ИП Иванова", "Потолок: исследования"])
      screen = await rig.admin.press(screen, label);
    await rig.admin.say("50", "потолок 50");
    await owner.press(await owner.say("/budget", "из 50\u00a0₽"), "Лимит: исследования");
    for (const bad of ["51", "много"]) await owner.say(bad, "от 0 до 50");
    await owner.say("0,1", "из 0,10");

    const prompt = classifyPrompt(review({ text: "Скол" }));
    const study = await workspaceRoute(rig.app, { workspaceId, purpose: "studies" });
    const results = await Promise.all(range(40).map(() => study(prompt)));
    const costs = (await rig.app.db.select().from(modelCalls)).map(({ costNanoroubles }) => costNanoroubles);
    const { spent, cap } = await budgetOf(rig.app.db, workspaceId, "studies");
    expect(results.filter(({ cause }) => cause === "over_budget")).toHaveLength(40 - costs.length);
    expect(spent).toBe(sumBy(costs, Number));
    expect(spent).toBeGreaterThanOrEqual(cap);
    expect(spent).toBeLessThan(cap + 4 * Math.max(...costs));

    await owner.message("Исследования: месячный лимит исчерпан", "не влияет");
    expect(await (await workspaceRoute(rig.app, { workspaceId }))(prompt)).toMatchObject({ ok: true });
  });
});

describe("a stall", () => {
  const unreadFor = async (seconds, set) => {
    await rig.app.db.update(watch).set({ awakeSince: ago(DAY) });
    await rig.app.db.update(feeds).set({ polledAt: ago(seconds), ...set });
  };
  const polled = () => expect.poll(() => rig.app.db.$count(feeds, isNull(feeds.polledAt))).toBe(0);

  it("of every queue is one alarm and one all-clear, and the digest owns up to it", async () => {
    const [first, second] = [await rig.openShop("auto"), await rig.openShop("auto")];
    const owner = await rig.hire("owner");
    await polled();
    await rig.service.stop();
    rig.service = undefined;

    // A bot whose jobs never run, as when Redis is gone.
    const settings = parseSettings(rig.env);
    const runtime = await openRuntime(settings, rig.app.log, true);
    rig.app = runtime.app;
    const bot = createBot(rig.app, settings.telegram);
    const running = Promise.all([bot.listen(), runAlarms(rig.app, bot.delivery)]);
    try {
      await unreadFor(20 * MINUTE, {
        dueAt: sql`now() - case shop_id when ${first.id} then 16 else 14 end * interval '1 minute'`,
      });
      await owner.message("не проверяются", first.name, second.name);
      await owner.say("/digest", `⚠️ ${first.name}: отзывы, вопросы не читаются с`);
    } finally {
      runtime.stop();
      await running;
      await runtime.close();
      await rig.restart();
    }
    await owner.message("Снова получаю", first.name, second.name);
    await settled();
    expect(["не проверяются", "Снова получаю"].map((part) => got(owner, part).length)).toEqual([1, 1]);
    expect(plain(await owner.say("/digest", "Итоги"))).toMatch(/проверен [^;]+; не читался: 2[01] мин/);
  });

  it("at the marketplace is an alarm unless another alert explains it", async () => {
    const [silent, refused] = [await rig.openShop("auto"), await rig.openShop("auto")];
    const owner = await rig.hire("owner");
    await polled();
    refused.revokeToken();
    const parts = async () => (await rig.app.db.select().from(alerts)).flatMap((alert) => alert.parts);
    await expect.poll(parts).toHaveLength(2);

    // As if the marketplace had asked for a very long wait. A poll in flight may undo that, so it is repeated.
    await expect
      .poll(async () => {
        await unreadFor(HOUR, { failing: true, dueAt: ago(-DAY) });
        return got(owner, "не проверяются").length;
      })
      .toBe(1);
    const alarm = await owner.message("не проверяются", silent.name);
    expect(alarm.text).not.toContain(refused.name);
  });
});
