import { expect, it } from "vitest";
import { addPerson } from "../../src/app/access/identities.ts";
import { defaultWorkspaceId } from "../../src/app/access/workspaces.ts";
import { pastReviews } from "../../src/sandbox/page/buyers.ts";
import { stockDemoShop } from "../../src/sandbox/page/demo-shop.ts";
import { useRig } from "../support/rig.ts";
import { originOf, WEB } from "../support/web.ts";
import { connectShop } from "./connecting.ts";
import { DESKTOP, inspect, inspectBoth, PHONE, signedIn } from "./pages.ts";

const rig = useRig({ ...WEB, telegram: false, marketplaces: ["wildberries", "ozon"] });

let page;
const button = (name) => page.getByRole("button", { name, exact: true });
const link = (name) => page.getByRole("main").getByRole("link", { name });
const field = (name) => page.getByRole("textbox", { name });
const shown = (text) => page.getByText(text).first().waitFor();
const tall = (device, height) => ({ ...device, viewport: { ...device.viewport, height } });
const sandboxShop = (marketplace) =>
  rig.marketplaces[marketplace].openShop({ name: "Уютный угол", callsPerSecond: 1000 });

/** Signs in an owner who has no Telegram account. */
async function open(device, path) {
  const owner = { name: "Ольга", role: "owner", workspaceId: await defaultWorkspaceId(rig.app.db), shopIds: null };
  page = await signedIn(rig, device, { personId: await addPerson(rig.app.db, owner) });
  await page.goto(originOf(rig) + path);
}

it("with no bot, a shop is connected across reloads, and then paused, given a new token and deleted", async () => {
  const shop = sandboxShop("wildberries");
  stockDemoShop(shop);
  const items = pastReviews().map((review) => shop.addReview(review));
  await open(tall(DESKTOP, 1500), "/shops");
  await shown("Магазинов пока нет");
  await link("Подключить магазин").click();
  await connectShop(page, shop, {
    async at(screen) {
      await inspect(page, `connect-${screen}`);
      if (screen !== "trial") return;
      await page.reload();
      await button("Показать все 10").click();
      expect(await page.getByRole("article").count()).toBe(10);
      expect(await rig.replyTo(items[0])).toBeUndefined();
    },
  });
  await rig.reaches(items[0], "awaiting_approval");
  expect(shop.writes).toEqual([]);

  await page.setViewportSize(DESKTOP.viewport);
  await link("Настройки магазина").click();
  await button("Остановить публикацию").click();
  await button("Возобновить").waitFor();
  await inspectBoth(page, "shop");
  await button("Заменить токен").click();
  await field("Токен").fill(sandboxShop("wildberries").token);
  await button("Проверить и заменить").click();
  await shown("Это токен другого кабинета");
  await inspectBoth(page, "shop-token");
  await field("Токен").fill(shop.renewToken());
  await button("Проверить и заменить").click();
  await button("Готово").click();
  await link("Магазины").click();
  await button("Возобновить").waitFor();
  await inspectBoth(page, "shops");
  await button("Возобновить").click();
  await shown("Работает");

  await link("Уютный угол").click();
  await link("Настройки").click();
  await field("Название магазина").fill("Угол");
  await page.getByLabel("Часовой пояс").selectOption("Asia/Omsk");
  await button("Сохранить").click();
  await shown("Сохранено.");
  await inspectBoth(page, "shop-settings");
  await button("Удалить магазин").click();
  expect(await button("Удалить навсегда").isDisabled()).toBe(true);
  await field("Чтобы удалить").fill("угол");
  await button("Удалить навсегда").click();
  await shown("Магазинов пока нет");
});

it("on a phone, a wrong Client-Id is corrected without the key, in a shop that began with files", async () => {
  const shop = sandboxShop("ozon");
  shop.addReview({ rating: 2, text: "Крышка треснула" });
  await open(tall(PHONE, 1300), "/shops/new");
  await shown("На какой площадке");
  await inspect(page, "connect-marketplace-phone");
  await page.getByRole("button", { name: "Ozon" }).click();
  await button("Работать только с файлами").click();
  await link("Настройки магазина").click();
  await button("Подключить по токену").waitFor();
  await inspect(page, "shop-files-phone");
  await button("Подключить по токену").click();
  await field("Client-Id").fill("123");
  await field("API-ключ").fill(shop.token);
  await button("Проверить токен").click();
  await shown("выдан для другого Client-Id");
  await page.reload();
  await field("Client-Id").fill(shop.clientId);
  await inspect(page, "connect-token-phone");
  await button("Проверить токен").click();
  await shown("Крышка треснула");
  await inspect(page, "connect-trial-phone");
  await button("Дальше").click();
  expect(await button("Подключить магазин").isDisabled()).toBe(true);
  await page.getByRole("radio", { name: "Только новые" }).check();
  await inspect(page, "connect-backlog-phone");
  await button("Подключить магазин").click();
  await link("Открыть входящие").waitFor();
});

it("a voice is saved only from its preview, a looser mode is confirmed, and a template is approved once", async () => {
  const shop = await rig.openShop("review");
  await rig.setVoice(shop, { signature: "Команда магазина" });
  const { id: productId } = shop.addProduct({ title: "Чайник", brand: "Утро", category: "Чайники" });
  const [praise, bare] = [
    shop.addReview({ productId, rating: 5, text: "Отличный" }),
    shop.addReview({ rating: 5, photos: 1 }),
  ];
  for (const item of [praise, bare]) await rig.reaches(item, "awaiting_approval");
  await open(tall(DESKTOP, 2100), `/shops/${shop.id}/voice`);
  const both = async (name) => {
    await inspect(page, name);
    const desktop = page.viewportSize();
    await page.setViewportSize({ ...desktop, width: PHONE.viewport.width });
    await inspect(page, `${name}-phone`);
    await page.setViewportSize(desktop);
  };

  await page.getByRole("region", { name: "Подпись" }).getByRole("button", { name: "Изменить" }).click();
  await field("Текст").fill("Звоните: +7 900 123-45-67");
  await button("Проверить и показать").click();
  await shown("нарушает правила ответов");
  await field("Текст").fill("Ваш Угол");
  await button("Проверить и показать").click();
  await shown("Ещё не сохранено");
  await inspect(page, "voice-preview");
  expect((await rig.replyTo(praise)).draft.text).not.toContain("Ваш Угол");
  await button("Сохранить").click();
  await shown("Черновиков с прежним текстом: 2");
  await field("Слова или фразы").fill("плесень, подделка");
  await button("Добавить").click();
  await field("Проверить на тексте").fill("Пахнет плесенью");
  await button("Проверить").click();
  await shown("«плесенью»");
  await button("Попробовать на отзывах").click();
  await page.getByRole("article").filter({ hasText: "с браком" }).getByText("Ваш Угол").waitFor();
  await both("voice");

  await page.setViewportSize(tall(DESKTOP, 1400).viewport);
  await link("Режим").click();
  await page.getByRole("radio", { name: "Похвала сама" }).check();
  await button("Сменить режим").click();
  await button("Да, включить").click();
  await page.getByRole("radio", { name: "Похвала сама Сейчас" }).waitFor();
  await field("Артикул или название").fill("чайник");
  await button("Найти").click();
  await page.getByRole("button", { name: "Изменить: Чайник" }).click();
  await page
    .getByRole("dialog")
    .getByRole("radio", { name: /^Всё через вас/ })
    .check();
  await page.getByRole("dialog").getByRole("button", { name: "Сохранить" }).click();
  await shown("они важнее режима магазина");
  await both("modes");

  await link("Шаблоны").click();
  await button("Одобрить для всех 5★").click();
  await button("Отозвать одобрение").waitFor();
  await both("templates");
  expect((await rig.reaches(bare, "published")).draft.text).toContain("Ваш Угол");
});
