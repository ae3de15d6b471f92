const TITLES = { wildberries: "Wildberries", ozon: "Ozon", yandex_market: "Маркет" };
const MODES = { review: "Всё через вас", praise: "Похвала сама", auto: "Все чистые сами" };
const BACKLOGS = { all: /^Все:/, recent: /^За \d+ дней/, none: /^Только новые/ };

/**
 * Walks an owner's page, in Russian, from `/shops/new` (which it opens if need be) to the page that says that a sandbox shop
 * is connected. Returns the shop's id. `at` is called on each screen, with its name, before anything is pressed.
 */
export async function connectShop(page, sandboxShop, { mode = "review", backlog = "all", at = (_) => {} } = {}) {
  const button = (name) => page.getByRole("button", { name });
  if (!page.url().endsWith("/shops/new")) await page.goto(new URL("/shops/new", page.url()).href);
  await button(TITLES[sandboxShop.marketplace]).waitFor();
  await at("marketplace");
  await button(TITLES[sandboxShop.marketplace]).click();

  await button("Проверить токен").waitFor();
  await at("token");
  if (sandboxShop.clientId) await page.getByRole("textbox", { name: "Client-Id" }).fill(sandboxShop.clientId);
  await page.getByRole("textbox", { name: /^(Токен|API-ключ)/ }).fill(sandboxShop.token);
  await button("Проверить токен").click();

  await button("Дальше").waitFor({ timeout: 60_000 });
  await at("trial");
  await page.getByRole("radio", { name: MODES[mode] }).check();
  await button("Дальше").click();

  await button("Подключить магазин").waitFor();
  await at("backlog");
  // A shop with nothing unanswered has no choice to make.
  if ((await page.getByRole("radio").count()) > 0) await page.getByRole("radio", { name: BACKLOGS[backlog] }).check();
  await button("Подключить магазин").click();

  await page.getByRole("link", { name: "Открыть входящие" }).waitFor();
  await at("ready");
  return Number(/\/shops\/(\d+)/.exec(page.url())[1]);
}
