import { eq } from "drizzle-orm";
import { expect, it } from "vitest";
import { replies } from "../../src/db/schema/replies.ts";
import { useRig } from "../support/rig.ts";
import { originOf, WEB } from "../support/web.ts";
import { DESKTOP, inspect, inspectBoth, PHONE, signedIn } from "./pages.ts";

const rig = useRig(WEB);

let page;
const button = (name) => page.getByRole("button", { name });
const opened = (text) => page.getByRole("article").filter({ hasText: text });
const photoWidths = () => page.locator("img.photo").evaluateAll((all) => all.map((photo) => photo.naturalWidth));

/** Reviews that wait in this order, in a shop of their own, and a manager who sees only that shop. */
async function queueOf(...reviews) {
  const shop = await rig.openShop("review");
  const items = [];
  for (const [index, review] of reviews.entries()) {
    items.push(shop.addReview({ rating: 2, createdAt: new Date(Date.now() - (60 - index) * 60_000), ...review }));
    await rig.reaches(items.at(-1), "awaiting_approval");
  }
  return { shop, items, manager: await rig.hire("manager", { shops: [shop] }) };
}

it("a queue is cleared from the keyboard, and a typed reply survives a reload", async () => {
  const markup = "Крышка <img src=x onerror=alert(1)> треснула";
  const { shop, items, manager } = await queueOf(
    { text: "Ручка шатается", photos: 1 },
    { text: markup },
    { text: "Не греет" },
  );
  page = await signedIn(rig, DESKTOP, manager);
  await opened("Ручка шатается").waitFor();
  await expect.poll(photoWidths).toEqual([320]);
  await page.keyboard.press("j");
  await opened(markup).waitFor();
  await page.keyboard.press("k");
  await opened("Ручка шатается").waitFor();
  await page.keyboard.press("e");
  await page.getByRole("textbox").fill("Нам жаль. Мы вернём вам деньги.");
  // Telegram's stand-in plays a host that is no marketplace's, whose refusal is expected here.
  const foreign = `${rig.telegram.url}/photo.jpg`;
  const { id, photos } = await rig.replyTo(items[0]);
  await rig.app.db
    .update(replies)
    .set({ photos: [...photos, foreign] })
    .where(eq(replies.id, id));
  await page.addInitScript(() =>
    document.addEventListener("securitypolicyviolation", (event) => {
      if (event.violatedDirective !== "img-src") return;
      event.stopPropagation();
      window.refused = event.blockedURI;
    }),
  );
  await page.reload();
  await expect.poll(() => page.evaluate(() => window.refused)).toBe(foreign);
  await expect.poll(photoWidths).toEqual([320]);
  expect(await page.getByRole("link", { name: "Фото 2" }).getAttribute("href")).toBe(foreign);
  expect(await page.getByRole("textbox").inputValue()).toBe("Нам жаль. Мы вернём вам деньги.");
  await page.getByRole("textbox").press("Control+Enter");
  await page.locator(".reply mark").first().waitFor();
  await button("Чистые 2").first().waitFor();
  await page.getByText("История").waitFor();
  await inspect(page, "inbox");
  expect(shop.writes).toEqual([]);

  await page.keyboard.press("p");
  await rig.reaches(items[0], "published");
  await opened(markup).waitFor();
  await page.keyboard.press("s");
  await page.getByRole("status").getByText("Пропущено").waitFor();
  await page.keyboard.press("u");
  await opened(markup).waitFor();
  expect(await rig.replyTo(items[1])).toMatchObject({ state: "awaiting_approval" });
  expect(items.map(({ replies }) => replies.map(({ text }) => text))).toEqual([
    ["Нам жаль. Мы вернём вам деньги."],
    [],
    [],
  ]);
});

it("what is decided in Telegram leaves the page, and clean drafts are approved together", async () => {
  const praise = ["Отличная кружка", "Красивый цвет"].map((text) => ({ rating: 5, text }));
  const { items, manager } = await queueOf({ text: "Дно протекает" }, ...praise);
  page = await signedIn(rig, DESKTOP, manager);
  await opened("Дно протекает").waitFor();
  await rig.admin.tap(await rig.message("Дно протекает"), "Опубликовать");
  await opened("Отличная кружка").waitFor();
  await button("Опубликовать чистые: 2").click();
  await page.getByRole("dialog").getByText("Красивый цвет").waitFor();
  await inspectBoth(page, "bulk");
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Опубликовать/ })
    .click();
  await page.getByText("Всё разобрано").waitFor();
  for (const item of items) await rig.reaches(item, "published");
  expect(items.map(({ replies }) => replies.length)).toEqual([1, 1, 1]);
});

it("a double click publishes one draft", async () => {
  const { items, manager } = await queueOf({ text: "Скол на краю" }, { text: "Рисунок стёрся" });
  page = await signedIn(rig, DESKTOP, manager);
  await page.clock.setFixedTime(Date.now());
  const approvals = [];
  page.on("request", (request) => request.url().endsWith("/approve") && approvals.push(request));
  await opened("Скол на краю").getByRole("button", { name: "Опубликовать" }).dblclick();
  await rig.reaches(items[0], "published");
  await opened("Рисунок стёрся").waitFor();
  expect(approvals).toHaveLength(1);
});

it("on a phone, a reply is published, found and corrected", async () => {
  const { items, manager } = await queueOf({ text: "Плед полинял после стирки", photos: 2 }, { text: "Запах резкий" });
  page = await signedIn(rig, PHONE, manager);
  await button("Плед полинял").waitFor();
  await inspect(page, "phone-list");
  await button("Плед полинял").tap();
  await opened("Плед полинял").waitFor();
  await expect.poll(photoWidths).toEqual([320, 320]);
  await inspect(page, "phone-item");
  await button("Опубликовать").last().tap();
  await rig.reaches(items[0], "published");

  await page.getByRole("link", { name: "Поиск" }).tap();
  await page.getByRole("searchbox").fill("стирка");
  await button("Найти").tap();
  await button("Плед полинял").waitFor();
  await inspect(page, "search-phone");
  await button("Плед полинял").tap();
  await button("Исправить").tap();
  await page.getByRole("textbox").fill("Простите нас, пожалуйста.");
  await button("Сохранить").tap();
  await button("Опубликовать").tap();
  await expect.poll(() => items[0].replies.map(({ text }) => text)).toEqual(["Простите нас, пожалуйста."]);
});

it("a person returns with a password or a passkey", async () => {
  page = await signedIn(rig, DESKTOP, await rig.hire("manager", { name: "Инна" }));
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("WebAuthn.enable");
  await devTools.send("WebAuthn.addVirtualAuthenticator", {
    options: {
      protocol: "ctap2",
      transport: "internal",
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
  async function openAccount() {
    for (const name of ["Настройки", "Профиль"]) await page.getByRole("link", { name }).click();
  }
  await openAccount();
  await page.getByLabel("Почта").fill("inna@example.com");
  await page.getByLabel("Новый пароль").fill("длинный пароль");
  await button("Сохранить").click();
  await page.getByText("Сохранено.").waitFor();
  await button("Добавить ключ").click();
  await page.getByRole("region", { name: "Ключи доступа" }).getByRole("button", { name: "Отозвать" }).waitFor();
  await page.getByLabel("Для чего нужен токен").fill("Учёт");
  await button("Создать токен").click();
  await page.getByText(/otk_/).waitFor();
  await inspectBoth(page, "account");

  await button("Выйти").click();
  await button("Войти с ключом доступа").waitFor();
  await inspectBoth(page, "sign-in");
  await button("Войти с ключом доступа").click();
  await openAccount();
  await button("Выйти").click();
  await button("Войти с ключом доступа").waitFor();
  await page.getByLabel("Почта").fill("inna@example.com");
  await page.getByLabel("Пароль").fill("длинный пароль");
  await page.getByLabel("Пароль").press("Enter");
  await openAccount();
  await expect.poll(() => page.getByRole("heading", { name: "Инна" }).count()).toBe(1);
});

it("a notice's link opens its item, whether or not it still waits", async () => {
  const { items, manager } = await queueOf({ text: "Ручка шатается" }, { text: "Не греет" });
  const link = `${originOf(rig)}/?item=r${(await rig.replyTo(items[1])).id}`;
  page = await signedIn(rig, PHONE, manager);
  await page.goto(link);
  await opened("Не греет").getByRole("button", { name: "Пропустить" }).click();
  await rig.reaches(items[1], "dismissed");
  await page.goto(link);
  await opened("Не греет").getByRole("button", { name: "Вернуть в работу" }).click();
  expect(await rig.reaches(items[1], "awaiting_approval")).toMatchObject({ revision: 2 });
});

it("a rewrite keeps its item open, so that the next draft is not taken for the result", async () => {
  const { shop, items, manager } = await queueOf({ text: "Ручка шатается" }, { text: "Не греет" });
  const rewritten = "Нам жаль. Вы можете оформить возврат в личном кабинете.";
  let finish;
  const finished = new Promise((resolve) => {
    finish = resolve;
  });
  rig.models.script = ({ task }) =>
    task === "rewrite" ? finished.then(() => ({ text: JSON.stringify({ reply: rewritten }) })) : undefined;
  page = await signedIn(rig, DESKTOP, manager);
  await opened("Ручка шатается").getByRole("button", { name: "Переписать" }).click();
  await page.getByRole("textbox").fill("Короче");
  await page.keyboard.press("Enter");
  await rig.reaches(items[0], "drafting");
  await page.getByText("Переписываю").waitFor();
  expect(await page.getByRole("article").count()).toBe(0);
  await page.keyboard.press("p");
  finish();
  await opened("Ручка шатается").locator(".reply", { hasText: rewritten }).waitFor();
  expect([(await rig.replyTo(items[1])).state, shop.writes]).toEqual(["awaiting_approval", []]);
});
