import { mapValues } from "es-toolkit";
import { ozon } from "./marketplaces/ozon.ts";
import type { Profile } from "./marketplaces/profile.ts";
import { wildberries } from "./marketplaces/wildberries.ts";
import { yandexMarket } from "./marketplaces/yandex-market.ts";

export const MARKETPLACES = ["wildberries", "ozon", "yandex_market"] as const;
export type MarketplaceName = (typeof MARKETPLACES)[number];

export const PROFILES: Record<MarketplaceName, Profile> = { wildberries, ozon, yandex_market: yandexMarket };

export const MARKETPLACE_TITLES = mapValues(PROFILES, ({ title }) => title);

export const MESSAGE_KINDS = ["review", "question"] as const;
export type MessageKind = (typeof MESSAGE_KINDS)[number];
