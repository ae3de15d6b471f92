// From an empty installation to a removed colleague, by the real command and with no Telegram at all.
import { expect, it, onTestFinished } from "vitest";
import { startMarketplaces } from "../../src/sandbox/marketplaces/all.ts";
import { startModels } from "../../src/sandbox/models/server.ts";
import { spawnOtklik } from "../support/command.ts";
import { freshStore } from "../support/store.ts";
import { connectShop } from "./connecting.ts";
import { DESKTOP, inspect, openLink, PHONE } from "./pages.ts";

const ANSWER = "Да, кружку можно мыть в посудомоечной машине.";

async function emptyInstallation() {
  const [marketplaces, models] = [await startMarketplaces(), await startModels()];
  const quick = { POLL_INTERVAL_SECONDS: "1", UNDO_SECONDS: "0", SALES_SYNC: "off" };
  const env = { ...(await freshStore()), ...marketplaces.settings, ...models.vendorSettings, ...quick };
  const service = spawnOtklik(["start"], { env });
  onTestFinished(async () => {
    service.child.kill("SIGTERM");
    await service.ended;
    await Promise.all([marketplaces.close(), models.close()]);
  });
  await expect.poll(() => service.stdout).toMatch(/^Open http:\/\/localhost:/);
  const [link] = service.stdout.match(/http\S+/);
  expect(service.stderr).not.toContain(new URL(link).hash.slice(1));
  return { link, shop: marketplaces.wildberries.openShop({ name: "Посудная лавка", callsPerSecond: 1000 }) };
}

const press = (page, name) => page.getByRole("button", { name }).click();
const follow = async (page, ...names) => {
  for (const name of names) await page.getByRole("link", { name }).click();
};
const opened = (page, text) => page.getByRole("article").filter({ hasText: text }).waitFor();
const published = (item) => expect.poll(() => item.replies.map(({ text }) => text));

it.each([
  ["desktop", DESKTOP, PHONE],
  ["phone", PHONE, DESKTOP],
])(
  "a newcomer on a %s connects a shop, clears its queue, teaches, invites and removes",
  async (name, device, colleaguesDevice) => {
    const { link, shop } = await emptyInstallation();
    const { id: productId } = shop.addProduct({ title: "Кружка", description: "Керамическая кружка на 350 мл." });
    const complaint = shop.addReview({ productId, rating: 2, text: "Пришла с трещиной" });
    const question = shop.addQuestion({ productId, text: "Можно мыть в посудомоечной машине?" });
    async function open(page, text) {
      await page.getByRole("listitem").filter({ hasText: text }).getByRole("button").click();
      await opened(page, text);
    }

    const owner = await openLink(link, device);
    await press(owner, "Войти");
    await owner.getByRole("heading", { name: "Добро пожаловать" }).waitFor();
    await inspect(owner, `newcomer-${name}-welcome`);
    await follow(owner, "Подключить магазин");
    await connectShop(owner, shop);
    await follow(owner, "Открыть входящие");
    expect(shop.writes).toEqual([]);

    await open(owner, "посудомоечной");
    await press(owner, "Ответить");
    await owner.getByRole("textbox").fill(ANSWER);
    await press(owner, "Сохранить");
    await press(owner, /^Опубликовать( |$)(?!чистые)/);
    await owner.getByRole("button", { name: "Запомнить для этого товара" }).waitFor();
    await inspect(owner, `newcomer-${name}-remember`);
    await press(owner, "Запомнить для этого товара");
    await owner.getByText("Запомнил.").waitFor();
    await published(question).toEqual([ANSWER]);
    const again = shop.addQuestion({ productId, text: "А в посудомоечной машине её мыть можно?" });

    await follow(owner, "Настройки", "Люди");
    await press(owner, "Получить ссылку");
    const colleague = await openLink(await owner.getByLabel("Ссылка-приглашение").inputValue(), colleaguesDevice);
    await colleague.getByLabel("Ваше имя").fill("Олег");
    await colleague.getByLabel("Почта").fill("oleg@example.com");
    await colleague.getByLabel("Пароль").fill("длинный пароль");
    await inspect(colleague, `newcomer-${name}-join`);
    await press(colleague, "Войти");
    await open(colleague, "А в посудомоечной");
    await opened(colleague, ANSWER.slice(4));
    await press(colleague, /^Опубликовать( |$)(?!чистые)/);
    await published(again).toEqual([expect.stringContaining("посудомоечной")]);
    await colleague.reload();
    await open(colleague, "трещиной");
    await press(colleague, /^Опубликовать( |$)(?!чистые)/);
    await published(complaint).toHaveLength(1);

    await owner.reload();
    await owner.getByRole("group", { name: "Олег" }).waitFor();
    await inspect(owner, `newcomer-${name}-people`);
    await press(owner, "Убрать");
    await press(owner.getByRole("dialog"), "Убрать");
    await colleague.getByRole("heading", { name: "Вход в Otklik" }).waitFor();
    expect(shop.writes).toHaveLength(3);
  },
);
