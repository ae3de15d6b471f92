import { readFile } from "node:fs/promises";
import { expect, it, onTestFinished } from "vitest";
import { spawnOtklik } from "../support/command.ts";
import { openPage } from "./browser.ts";

let page;

async function openDemo() {
  const demo = spawnOtklik(["demo"], { env: { UNDO_SECONDS: "0" } });
  const listening = new Promise((resolve) => demo.child.stdout.once("data", resolve));
  onTestFinished(async () => {
    demo.child.kill("SIGTERM");
    await demo.ended;
  });
  page = await openPage({ viewport: { width: 1280, height: 900 }, locale: "en-GB" });
  await Promise.race([listening, demo.ended]);
  await page.goto(demo.stdout.match(/http:\S+/)?.[0] ?? demo.stderr);
}

const fromBot = (text) => page.getByRole("article", { name: "From the bot" }).filter({ hasText: text }).last();
const inShop = (text) => page.getByRole("article", { name: /^(Review|Question)$/ }).filter({ hasText: text });
const tap = (text, name) => fromBot(text).getByRole("button", { name }).click();

async function type(text) {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.getByRole("button", { name: "Send", exact: true }).click();
}

async function savedReport(name) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator("a.document").last().click()]);
  const path = `test-results/${name}-report.html`;
  await download.saveAs(path);
  return path;
}

/** Opens a report offline, as a saved file, and checks that its charts are drawn and that it fits the screen. */
async function readReport(path) {
  await page.goto("about:blank");
  await page.setContent(await readFile(path, "utf8"));
  const widths = await page.locator("img").evaluateAll((charts) => charts.map((chart) => chart.naturalWidth));
  expect(widths.length).toBeGreaterThan(0);
  expect(widths).not.toContain(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(page.viewportSize().width);
  await page.screenshot({ path: path.replace(".html", ".png"), fullPage: true });
  return page.locator("body").innerText();
}

/** Yandex Market's shop is open, and drops the connection after each write. */
async function walkCasesOnPhone() {
  const side = (name) => page.getByRole("radio", { name }).check();
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const shoot = (name) => page.screenshot({ path: `test-results/demo-${name}-phone.png` });
  const chat = page.getByRole("article", { name: "Buyer's chat" });
  const claim = page.getByRole("article", { name: "Return claim" });

  await side("Shop");
  await press("Chats");
  await press("Name, phone and address");
  await chat.getByRole("textbox").fill("<b>Жду</b> ответа");
  await press("Write");
  await chat.getByText("<b>Жду</b> ответа").waitFor();
  await chat.getByRole("textbox").fill("Ещё не дописала");

  await side("Telegram");
  await tap(/Заявка на возврат.*ярлыки на месте/s, "Вернуть деньги, не забирать");
  await fromBot("Отправить это решение?").waitFor();
  await shoot("claim");
  await tap("Отправить это решение?", "Да, отправить");
  expect(await fromBot("<b>Жду</b> ответа").innerText()).not.toMatch(/Орлова|000-12-34|Садовая/);
  await shoot("chat");
  await tap("<b>Жду</b> ответа", "Отправить");

  await side("Shop");
  await chat.getByText("Seller", { exact: true }).waitFor();
  await chat.getByText("Writes received from the bot: 1").waitFor();
  expect(await chat.getByRole("textbox").inputValue()).toBe("Ещё не дописала");
  await shoot("buyer-chat");
  await page.getByRole("combobox", { name: "Shop" }).selectOption({ index: 0 });
  await press("Returns");
  await claim.getByText("Refunded, and you keep the item").waitFor();
  await claim.getByText("Writes received from the bot: 1").scrollIntoViewIfNeeded();
  await shoot("buyer-claim");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(page.viewportSize().width);
  await side("Telegram");
}

it("a newcomer approves, answers and posts in the demo", async () => {
  await openDemo();
  await page.getByText(/model is simulated/).waitFor();
  await inShop("Кот занял его").getByText("Здравствуйте, Марина!").waitFor();
  await fromBot("внутри он стальной").waitFor();
  await fromBot("начал протекать").waitFor();
  await page.screenshot({ path: "test-results/demo.png" });
  await tap("начал протекать", "Фото");
  await page.getByRole("log").locator("a.url[href^='/api/photos/']").first().waitFor();

  const [web] = await Promise.all([
    page.waitForEvent("popup"),
    page.getByRole("link", { name: "Open the web app" }).click(),
  ]);
  await web.getByRole("button", { name: "Sign in" }).click();
  await web.getByRole("listitem").filter({ hasText: "внутри он стальной" }).waitFor();
  const leaking = web.getByRole("listitem").filter({ hasText: "начал протекать" });
  await leaking.click();
  const photos = web.locator("img.photo");
  await expect.poll(() => photos.evaluateAll((all) => all.map((photo) => photo.naturalWidth))).toEqual([320, 320]);

  await tap("начал протекать", "Опубликовать");
  await inShop("начал протекать").getByText("мы её одобрим").waitFor();
  await fromBot("✅ Опубликован").waitFor();
  await leaking.waitFor({ state: "detached" });
  await web.close();

  await tap("внутри он стальной", "Ответить");
  await fromBot("Напишите текст ответа").waitFor();
  await type("Внутри колба из нержавеющей стали.");
  await tap("Ваш текст", "Опубликовать");
  await inShop("внутри он стальной").getByText("из нержавеющей стали").waitFor();

  await page.getByRole("textbox", { name: "Review text" }).fill("<img src=x onerror=alert(1)> Подам на вас в суд");
  await page.getByRole("button", { name: "Post review" }).click();
  expect(await fromBot("Угроза судом").innerText()).toContain("<img src=x onerror=alert(1)>");

  for (const index of [1, 2]) {
    await page.getByRole("combobox", { name: "Shop" }).selectOption({ index });
    await page
      .getByRole("combobox", { name: "Marketplace fault" })
      .selectOption("Takes a reply, then drops the connection");
    await page.getByRole("button", { name: "Defect" }).click();
    await tap(index === 1 ? "· Ozon" : "· Яндекс Маркет", "Опубликовать");
    await fromBot(index === 1 ? /✅ Опубликован.*· Ozon/s : /✅ Опубликован.*· Яндекс Маркет/s).waitFor();
    await inShop("начала мигать").getByText("Writes received from the bot: 1").waitFor();
  }
  await page.setViewportSize({ width: 390, height: 800 });
  await page.screenshot({ path: "test-results/demo-phone.png" });
  await walkCasesOnPhone();

  const toEnglish = page.getByRole("button", { name: "Switch the bot to English" });
  await toEnglish.click();
  await tap("Choose a language", "English");
  await toEnglish.waitFor({ state: "hidden" });
  await type("/help");
  const commandsIn = async (node) => (await node.textContent()).match(/(?<![\w/])\/[a-z]+/g);
  const offered = await commandsIn(fromBot("/workspaces").locator(".text"));
  for (const hints of ["#guide", "#tokens > p"]) {
    expect(offered).toEqual(expect.arrayContaining(await commandsIn(page.locator(hints))));
  }

  await type("/worst");
  await fromBot("Complaints in 7 days").getByRole("button", { name: "Тёплый дом на Маркете" }).waitFor();
});

it("an owner asks the analyst and runs both studies, on a phone", async () => {
  await openDemo();
  await page.setViewportSize({ width: 390, height: 800 });
  await fromBot("начал протекать").waitFor();
  await type("/ask");
  await tap("6. В какой день недели", "6");
  // The first query also builds the SQL sandbox's store.
  await fromBot("Monday").waitFor({ timeout: 90_000 });
  await page.screenshot({ path: "test-results/analyst-phone.png" });

  await type("/study");
  await tap("Видимость", "Видимость бренда");
  await fromBot("Пришлите бренды").waitFor();
  await type("Тёплый дом, teplydom.example\nBorvik\nКипарон");
  await fromBot("Пришлите вопросы").waitFor();
  await type("Какой чайник купить?\nПосоветуй <b>тихий</b> чайник");
  await tap("Кого спрашивать", "Согласен");
  await fromBot("Тёплый дом: советуют").waitFor();
  await page.screenshot({ path: "test-results/study-phone.png" });
  const visibility = await savedReport("visibility");

  await type("/study");
  await tap("Видимость", "Тест порядка");
  await tap("Какой ваш товар", /^Чайник/);
  await fromBot("конкурентов").waitFor();
  await type("Чайник Borvik\nМощность: 1800 Вт\nОбъём: 1,5 л\nКолба: сталь");
  await fromBot("Что ищет покупатель").waitFor();
  await type("Нужен стальной чайник");
  await tap("Кого спрашивать", "hasty");
  await fromBot("Кого спрашивать")
    .getByRole("button", { name: /✅.*hasty/ })
    .waitFor();
  await tap("Кого спрашивать", "Согласен");
  await fromBot("hasty: выбор зависит от места").waitFor();
  const order = await savedReport("order");

  expect(await readReport(visibility)).toContain("Посоветуй <b>тихий</b> чайник");
  expect(await readReport(order)).toContain("Чайник Borvik");
});
