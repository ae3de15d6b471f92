// The demo's chats and return claims: the ready examples, and the orders that they are about.

import type { SandboxShop } from "../marketplaces/shop.ts";
import { SMALL_IDS_FROM } from "../marketplaces/yandex-market/orders.ts";
import { BLANKET, KETTLE, LAMP, ROBE } from "./demo-shop.ts";

/** Prices are in roubles. */
const SOLD: Record<string, { category: string; price: number }> = {
  [KETTLE]: { category: "Чайники", price: 2490 },
  [BLANKET]: { category: "Пледы", price: 3190 },
  [LAMP]: { category: "Лампы", price: 1590 },
  [ROBE]: { category: "Халаты", price: 2890 },
};
const MINUTE_MS = 60_000;

export const priceOf = (productId: string) => SOLD[productId]?.price ?? 1500;

/**
 * Yandex Market names a chat's or a claim's product only through its order, so each has one. Its id is the one that
 * Market's stand-in gives with `ids: "small"`.
 */
export function placeOrder(shop: SandboxShop, productId: string): string {
  const item = { productId, category: SOLD[productId]?.category, paid: priceOf(productId) * 100 };
  const order = shop.orders.deliver(shop.orders.add({ items: [item], fulfilment: "seller" }));
  return `${SMALL_IDS_FROM + order.number}`;
}

/** The page sends an example's messages one after another. */
export const CHAT_EXAMPLES = [
  {
    label: "Question the card answers",
    productId: KETTLE,
    buyerName: "Ольга",
    messages: [{ text: "Здравствуйте! Какая мощность у чайника?" }],
  },
  {
    label: "Complaint with a photo",
    productId: LAMP,
    buyerName: "Игорь",
    messages: [{ text: "Лампа пришла с трещиной на плафоне, вот фото. Что мне делать?", photos: 1 }],
  },
  {
    label: "Name, phone and address",
    productId: BLANKET,
    buyerName: "Светлана",
    messages: [
      {
        text: "Это Светлана Орлова, плед так и не привезли. Позвоните мне: +7 900 000-12-34. Адрес: г. Тверь, ул. Садовая, д. 5, кв. 12.",
      },
    ],
  },
  {
    label: "Three messages in a row",
    productId: ROBE,
    buyerName: "Артём",
    messages: [{ text: "Добрый день" }, { text: "Хочу уточнить про халат" }, { text: "Его можно стирать в машине?" }],
  },
];

export const CLAIM_EXAMPLES = [
  {
    label: "Defect, with photos",
    claim: { productId: KETTLE, reason: "defect", text: "Крышка не закрывается, защёлка сломана.", photos: 2 },
  },
  {
    label: "Wrong item",
    claim: { productId: BLANKET, reason: "wrong_item", text: "Заказывал серый плед, а привезли бежевый.", photos: 1 },
  },
  { label: "Doesn't fit", claim: { productId: ROBE, reason: "does_not_fit", text: "Рукава длинны, не носила." } },
  {
    label: "Only the cabinet can decide",
    claim: { productId: LAMP, reason: "defect", text: "Кнопка не нажимается.", cabinetOnly: true },
  },
];

/** One buyer who has filed a claim, and asks about it in the order's chat. */
export function addWaitingCases(shop: SandboxShop): void {
  const about = { productId: ROBE, orderId: placeOrder(shop, ROBE) };
  const minutesAgo = (minutes: number) => new Date(Date.now() - minutes * MINUTE_MS);
  shop.claims.open({
    ...about,
    reason: "does_not_fit",
    text: "Размер M оказался мал. Не носила, ярлыки на месте.",
    price: priceOf(ROBE),
    photos: 1,
    createdAt: minutesAgo(25),
  });
  shop.chats.open({
    ...about,
    buyerName: "Елена",
    text: "Здравствуйте! Халат оказался мал, тесен в плечах. Заявку на возврат я оформила.",
    createdAt: minutesAgo(20),
  });
}
