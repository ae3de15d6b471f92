import { productPages as en } from "../../../wording/en/web-products.ts";
import { productPages as ru } from "../../../wording/ru/web-products.ts";
import { inLanguage } from "../texts.ts";

export const own = inLanguage(ru, en);
