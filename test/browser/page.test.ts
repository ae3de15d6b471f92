import { readFile } from "node:fs/promises";
import { Bot, InlineKeyboard, InputFile } from "grammy";
import { expect, it, onTestFinished } from "vitest";
import { startOzon } from "../../src/sandbox/marketplaces/ozon/server.ts";
import { gatherCast } from "../../src/sandbox/page/chat-api.ts";
import { addWaitingBuyers, KETTLE, stockDemoShop } from "../../src/sandbox/page/demo-shop.ts";
import { startDemoPage } from "../../src/sandbox/page/server.ts";
import { startTelegram } from "../../src/sandbox/telegram/server.ts";
import { openPage } from "./browser.ts";

/** The page with a small bot of the test's own, which sends one of everything. */
async function startPage(picture) {
  const [telegram, ozon] = [await startTelegram({ floodLimits: false }), await startOzon()];
  const shop = ozon.openShop({ name: "Угол" });
  stockDemoShop(shop);
  addWaitingBuyers(shop);
  shop.addReview({ productId: KETTLE, rating: 1, photos: 2 });
  const cast = gatherCast(telegram);
  const server = await startDemoPage({ cast, connected: [], spare: [shop], simulatedModel: true });

  const bot = new Bot(telegram.token, { client: { apiRoot: telegram.url } });
  const invitation = `https://t.me/${telegram.username}?start=a-1`;
  bot.command("start", (ctx) => ctx.reply(`Привет, ${ctx.from.first_name} [${ctx.match}]. Дальше: /invite`));
  bot.command("invite", (ctx) =>
    ctx.reply(`Ссылка: ${invitation}.`, { reply_markup: new InlineKeyboard().copyText("Взять", invitation) }),
  );
  bot.command("photos", async (ctx) => {
    await ctx.replyWithMediaGroup(
      [0, 1].map((n) => ({ type: "photo", media: `http://127.0.0.1/photos/${KETTLE}/${n}` })),
    );
    await ctx.replyWithPhoto(new InputFile(picture), { caption: "График" });
  });
  bot.on("message:document", async (ctx) => {
    const file = await fetch(`${telegram.url}/file/bot${telegram.token}/${(await ctx.getFile()).file_path}`);
    await ctx.replyWithDocument(
      new InputFile(Buffer.from(await file.arrayBuffer()), `Копия ${ctx.message.document.file_name}`),
    );
  });
  bot.hears(shop.token, (ctx) => ctx.deleteMessage().then(() => ctx.reply("Токен принят")));
  await bot.api.setMyCommands([{ command: "photos", description: "Фотографии" }], {
    scope: { type: "all_private_chats" },
  });
  const running = bot.start();
  onTestFinished(async () => {
    await Promise.all([bot.stop(), running]);
    await Promise.all([server, telegram, ozon].map((part) => part.close()));
  });
  return { url: server.url, shop, invitation };
}

it("a phone gets tokens, files, photos, invitations and the group, in Russian", async () => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await openPage({ viewport: { width: 360, height: 740 }, locale: "ru-RU", permissions });
  const { url, shop, invitation } = await startPage(
    await page.screenshot({ clip: { x: 0, y: 0, width: 90, height: 30 } }),
  );
  const press = (name, within = page) => within.getByRole("button", { name }).click();
  const chat = page.getByRole("log");
  await page.goto(url);

  await press("Запустить");
  await press("Токены");
  await page.screenshot({ path: "test-results/page-tokens.png" });
  await press("Вставить в чат", page.getByRole("group", { name: "Токен" }));
  await press("Отправить");
  await chat.getByText("Токен принят").waitFor();
  expect(await chat.innerText()).not.toContain(shop.token);

  await press("Прикрепить файл");
  await press("ozon-reviews.csv");
  await chat.getByText("Копия ozon-reviews.csv").waitFor();
  const buffer = Buffer.from([0, 0xff, 0xfe, 13, 10]);
  await page.locator("#file").setInputFiles({ name: "свой.csv", mimeType: "text/csv", buffer });
  const [download] = await Promise.all([page.waitForEvent("download"), chat.getByText("Копия свой.csv").click()]);
  expect(await readFile(await download.path())).toEqual(buffer);

  await press("Команды");
  await press("Фотографии");
  const widths = () => chat.getByRole("img").evaluateAll((images) => images.map((image) => image.naturalWidth));
  await expect.poll(widths).toEqual([320, 320, 90]);
  await page.screenshot({ path: "test-results/page-chat.png" });

  await press("/invite");
  await press("Взять");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(invitation);
  await chat.getByRole("link", { name: invitation, exact: true }).click();
  await press("Олег", page.getByRole("dialog"));
  await chat.getByText("Привет, Олег [a-1]").waitFor();
  await press("Группа");
  await page.getByRole("textbox", { name: "Сообщение" }).fill("Я здесь");
  await press("Отправить");
  await press("Нина");
  await press("Группа");
  await chat.getByRole("article", { name: "Пишет Олег" }).getByText("Я здесь").waitFor();

  await page.getByRole("radio", { name: "Магазин" }).check();
  await press("Час пик");
  await page.getByText("Роспотребнадзор").waitFor();
  await page.screenshot({ path: "test-results/page-shop.png" });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  // Three English words in a row are a text that has no translation.
  expect((await page.locator("body").textContent()).match(/[a-z]+ [a-z]+ [a-z]+/gi)).toBeNull();
});
