import { cases as enCases } from "../../../wording/en/cases.ts";
import { webCases as en } from "../../../wording/en/web-cases.ts";
import { cases as ruCases } from "../../../wording/ru/cases.ts";
import { webCases as ru } from "../../../wording/ru/web-cases.ts";
import type { Item } from "../../api/item.ts";
import { inLanguage, locale, t } from "../texts.ts";

export const words = inLanguage(ru, en);

/** For the functions in `wording/cases.ts`, which the API and the bot use too. */
export const shared = { cases: inLanguage(ruCases, enCases), states: t.states, reports: { locale } };

export const isCase = ({ kind }: Pick<Item, "kind">) => kind === "chat" || kind === "claim";

/** The API gives whole units, and the shared functions take hundredths. */
export const hundredths = (amount: number) => Math.round(amount * 100);

export const priceOf = ({ price }: Partial<Pick<Item, "price">>) =>
  price ? { ...price, amount: hundredths(price.amount) } : null;
