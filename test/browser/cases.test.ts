import { eq } from "drizzle-orm";
import { sum } from "es-toolkit";
import { expect, it } from "vitest";
import { claims } from "../../src/db/schema/claims.ts";
import { members } from "../../src/db/schema/people.ts";
import { casePath } from "../../src/domain/item-path.ts";
import { CASES, caseOf, caseReaches } from "../support/case-rows.ts";
import { useRig } from "../support/rig.ts";
import { originOf, WEB } from "../support/web.ts";
import { DESKTOP, inspect, PHONE, signedIn } from "./pages.ts";

// The time for undoing outlasts a test, which lets a decision go by making time pass.
const rig = useRig({
  env: { ...WEB.env, ...CASES, UNDO_SECONDS: "60" },
  telegram: false,
  marketplaces: ["ozon", "yandex_market"],
});

let page;
const button = (name) => page.getByRole("button", { name });
const shows = (text) => page.getByRole("article").getByText(text).first().waitFor();
const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000);

const SUGGESTED = "Нам жаль. На фото скол от удара, а не заводской брак.";

/** A shop in which a claim and its order's chat wait. */
async function shopWithCases(marketplace, terms) {
  const opened = {};
  function stock(shop) {
    const text = "На краю кружки скол, пить неудобно";
    opened.claim = shop.claims.open({ text, photos: 2, createdAt: minutesAgo(90), ...terms });
    const { orderId, productId } = opened.claim;
    const chat = shop.chats.open({ orderId, productId, text: "Когда придёт заказ?", createdAt: minutesAgo(200) });
    shop.chats.write(chat, { from: "cabinet", text: "Здравствуйте! Он уже в пути.", createdAt: minutesAgo(190) });
    shop.chats.write(chat, { text: "Пришла со сколом <b>вот тут</b>", photos: 1, createdAt: minutesAgo(100) });
    opened.chat = chat;
  }
  const shop = await rig.openShop("review", { marketplace, stock });
  const [chatRow, claimRow] = await Promise.all(
    [opened.chat, opened.claim].map((item) => caseReaches(rig, shop, item, "awaiting_approval")),
  );
  // The stand-in's summary is awaited and then replaced, so that the texts are known.
  const itsRow = eq(claims.caseId, claimRow.id);
  await expect.poll(() => rig.app.db.select().from(claims).where(itsRow)).toMatchObject([{ summaryDueAt: null }]);
  await rig.app.db
    .update(claims)
    .set({ summary: "Покупатель пишет о сколе и просит возврат.", suggestedComment: SUGGESTED })
    .where(itsRow);
  return {
    shop,
    ...opened,
    chatLink: originOf(rig) + casePath(chatRow.id),
    claimLink: originOf(rig) + casePath(claimRow.id),
  };
}

async function sent(shop, item) {
  await caseReaches(rig, shop, item, "approved");
  await rig.pass(60);
}

it("at a desk, a chat is not sent past a new message, and no key or double click decides the next claim", async () => {
  const { shop, chat, claim, chatLink } = await shopWithCases("yandex_market");
  page = await signedIn(rig, DESKTOP, await rig.hire("owner", { name: "Вера" }));
  await page.goto(chatLink);
  await shows("Пришла со сколом <b>вот тут</b>");
  await expect
    .poll(() =>
      page
        .getByRole("log")
        .getByRole("img")
        .evaluate((img) => img.naturalWidth),
    )
    .toBe(320);
  const scripts = await page.evaluate(() =>
    performance.getEntriesByType("resource").flatMap((one) => (one.name.endsWith(".js") ? one.encodedBodySize : [])),
  );
  expect(sum(scripts)).toSatisfy((bytes) => bytes > 0 && bytes < 300_000);
  await button("Изменить").click({ trial: true });
  await page.keyboard.press("e");
  const typed = "Нам жаль, что так вышло. Вашу заявку уже смотрим.";
  await page.getByRole("textbox").fill(typed);
  shop.chats.write(chat, { text: "И ручка шатается" });
  await shows("И ручка шатается");
  await caseReaches(rig, shop, chat, "awaiting_approval", { revision: 1 });
  await shows("Пока вы писали, пришло новое сообщение");
  expect([await page.getByRole("textbox").inputValue(), await button("Сохранить").isDisabled()]).toEqual([typed, true]);
  await inspect(page, "chat-moved");
  await button("Прочитано").click();
  await button("Сохранить").click();
  await page.locator(".reply", { hasText: typed }).waitFor();
  await button("Отправить").click({ trial: true });
  await inspect(page, "chat");
  await button("Отправить").dblclick();

  await shows("Сводка модели");
  expect(await page.locator(".item-pane").evaluate((pane) => pane.scrollTop)).toBe(0);
  for (const key of ["p", "s", "Enter"]) await page.keyboard.press(key);
  expect(await page.getByRole("radio", { checked: true }).count()).toBe(0);
  await inspect(page, "claim");
  await page.getByLabel(/^Вернуть часть денег/).check();
  await page.getByLabel("Сколько вернуть").fill("9000");
  await button("Проверить решение").click();
  await shows("Нужна сумма в этих границах");
  await page.getByLabel("Сколько вернуть").fill("300,50");
  // A key that is pressed again without being let go is one that is held.
  for (let repeat = 0; repeat < 5; repeat++) await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await button("Отправить решение").click({ trial: true });
  expect(await page.getByRole("dialog").innerText()).toMatch(/часть денег: 300,50\s₽.*Без комментария/s);
  await inspect(page, "claim-confirmation");
  expect(await caseOf(rig, shop, claim)).toMatchObject({ state: "awaiting_approval" });
  await button("Отправить решение").dblclick();
  await page.getByRole("status").getByRole("button", { name: "Отменить" }).click();
  await shows("Ваше решение");

  await sent(shop, chat);
  await expect.poll(() => shop.chats.writes).toEqual([{ chatId: chat.id, text: typed }]);
  expect([(await caseOf(rig, shop, claim)).state, shop.claims.writes]).toEqual(["awaiting_approval", []]);
});

it("on a phone, a manager sees who decides a claim, and decides it once given the right", async () => {
  const { shop, chat, claim, chatLink, claimLink } = await shopWithCases("yandex_market");
  await rig.hire("owner", { name: "Вера" });
  const manager = await rig.hire("manager", { name: "Инна" });
  await rig.reaches(shop.addReview({ rating: 2, text: "Ручка шатается" }), "awaiting_approval");
  page = await signedIn(rig, PHONE, manager);
  await button("Возвраты 1").waitFor();
  await inspect(page, "cases-phone-list");
  await button("Чаты 1").tap();
  await button("Пришла со сколом").tap();
  await shows("Заявка на возврат по этому заказу");
  await inspect(page, "chat-phone");
  await page.goto(claimLink);
  await shows("Решить эту заявку могут: Вера.");
  expect(await page.getByRole("radio").count()).toBe(0);
  await inspect(page, "claim-phone");

  await rig.app.db.update(members).set({ decidesClaims: true }).where(eq(members.id, manager.personId));
  await page.goto(claimLink);
  await page.getByLabel(/^Отказать/).tap();
  await page.getByLabel("Причина для площадки").selectOption({ index: 1 });
  await button("Проверить решение").tap();
  await shows("Нужен комментарий");
  await inspect(page, "claim-phone-form");
  await button("Вставить в поле").tap();
  await button("Проверить решение").tap();
  await page.getByRole("dialog").getByText(SUGGESTED).waitFor();
  await button("Отправить решение").tap();
  await sent(shop, claim);
  await expect.poll(() => shop.claims.writes).toMatchObject([{ action: "DECLINE_REFUND", comment: SUGGESTED }]);
  await page.getByRole("status").getByText("Решение принято площадкой").waitFor();
  await page.goto(claimLink);
  await shows("Отказать и объяснить почему");
  expect(await page.getByRole("radio").count()).toBe(0);

  await page.goto(chatLink);
  await shows("Решение принято площадкой. Отказать");
  await button("Отправить").tap();
  await caseReaches(rig, shop, chat, "approved");
  shop.chats.write(chat, { text: "Уже не нужно" });
  await page.getByRole("status").getByText("Не отправлено. Новое в чате").waitFor();
  await inspect(page, "chat-stopped-phone");
  expect(shop.chats.writes).toEqual([]);
});

it("in English, a cabinet-only claim leads to the cabinet, and a shop says what it lacks", async () => {
  const { shop, claimLink } = await shopWithCases("ozon", { cabinetOnly: true });
  page = await signedIn(
    rig,
    { ...DESKTOP, locale: "en-GB", colorScheme: "dark" },
    await rig.hire("owner", { name: "Вера" }),
  );
  await page.goto(claimLink);
  await shows("Press reports say");
  expect(await page.getByRole("link", { name: "Open the Ozon cabinet" }).getAttribute("href")).toBe(
    "https://seller.ozon.ru",
  );
  expect(await page.getByRole("radio").count()).toBe(0);
  await inspect(page, "claim-cabinet");

  shop.chats.allowed = false;
  await rig.hire("manager", { name: "Инна" });
  await page.goto(`${originOf(rig)}/people`);
  await page.getByLabel("Decides return claims").click();
  await page.getByRole("checkbox", { name: "Decides return claims", checked: true }).waitFor();
  await inspect(page, "people-claims");
  await page.goto(`${originOf(rig)}/shops/${shop.id}/mode`);
  const automatic = page.getByRole("region", { name: "Automatic answers in chats" });
  await automatic.getByRole("combobox").selectOption("Up to 2");
  await automatic.getByRole("button", { name: "Save" }).click();
  await button("Allow").click();
  await automatic.getByText("Saved").waitFor();
  await inspect(page, "chats-automatic");
  await rig.pass(60);
  await page.goto(`${originOf(rig)}/shops/${shop.id}`);
  await page.getByRole("region", { name: "Chats and claims" }).getByText("Premium Plus").waitFor();
  await inspect(page, "shop-cases");
});
