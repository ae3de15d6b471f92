import { startOzon } from "../../src/sandbox/marketplaces/ozon/server.ts";
import { startWildberries } from "../../src/sandbox/marketplaces/wildberries/server.ts";
import { startYandexMarket } from "../../src/sandbox/marketplaces/yandex-market/server.ts";
import { PRODUCTS } from "./buyers.ts";
import { CaseBuyers } from "./cases/buyers.ts";

const STAND_INS = {
  wildberries: { start: startWildberries, setting: "WILDBERRIES_API_URL" },
  ozon: { start: startOzon, setting: "OZON_API_URL" },
  yandex_market: { start: startYandexMarket, setting: "YANDEX_MARKET_API_URL" },
};
/** A shop publishes one reply at a time, so with several a fault finds other sends in progress. */
const SHOPS_EACH = 2;
const BACKLOG_SPACING_MS = 10_000;

/** The three marketplaces, with the shops and the planned items of one contest. */
export async function openMarket(scope, planned) {
  const sites = [];
  for (const [marketplace, { start, setting }] of Object.entries(STAND_INS)) {
    sites.push({ marketplace, setting, ...scope.own(await start()) });
  }
  const shops = Array.from({ length: SHOPS_EACH }).flatMap((_, index) =>
    sites.map((site) => site.openShop({ name: `${site.marketplace} ${index + 1}`, callsPerSecond: 1000 })),
  );
  for (const shop of shops) for (const product of PRODUCTS) shop.addProduct(product);

  const entries = planned.map((entry, index) => {
    const shop = shops[index % shops.length];
    const unanswerable = shop.marketplace === "ozon" && entry.review?.text === "";
    return { ...entry, shop, fate: unanswerable ? "unanswerable" : entry.fate };
  });
  const toAnswer = entries.filter(({ fate }) => fate === "answer");
  const byId = new Map();
  let arrived = 0;

  const arrive = (upTo, spacingMs = 0) => {
    for (; arrived < upTo; arrived++) {
      const entry = entries[arrived];
      const { shop, review, question } = entry;
      const createdAt = new Date(Date.now() - (upTo - arrived) * spacingMs);
      entry.item = review ? shop.addReview({ ...review, createdAt }) : shop.addQuestion({ ...question, createdAt });
      byId.set(`${shop.marketplace} ${entry.item.id}`, entry);
    }
  };

  return {
    sites,
    shops,
    entries,
    cases: new CaseBuyers(scope, shops),
    /** Buyers write until this many items exist. */
    arrive,
    stock: (count) => arrive(count, BACKLOG_SPACING_MS),
    find: (marketplace, id) => byId.get(`${marketplace} ${id}`),
    /** The share of the replies that should go out by themselves which have. */
    progress: () => toAnswer.filter(({ item }) => item?.replies.length > 0).length / toAnswer.length,
    /** The settings that point a process straight at the stand-ins. */
    settings: Object.fromEntries(sites.map(({ setting, url }) => [setting, url])),
  };
}

export const writesTo = ({ shop, item }) => shop.writes.filter(({ itemId }) => itemId === item?.id);
