const TITLES = { wildberries: "Wildberries", ozon: "Ozon", yandex_market: "Маркет" };
export const MODE = "Что мне публиковать";

/** Takes an owner to the question for the token. */
export async function begin(owner, shop) {
  const choice = await owner.press(await owner.say("/shops", "агазин"), "Подключить магазин", "На какой площадке");
  await owner.press(choice, TITLES[shop.marketplace], "Пришлите");
  if (shop.clientId) await owner.say(shop.clientId, "Пришлите токен");
}

export async function toMode(owner, shop) {
  await begin(owner, shop);
  return owner.say(shop.token, MODE);
}
