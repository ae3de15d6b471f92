import { salesFiles as enSales } from "../../../wording/en/sales-files.ts";
import { webFiles as en } from "../../../wording/en/web-files.ts";
import { salesFiles as ruSales } from "../../../wording/ru/sales-files.ts";
import { webFiles as ru } from "../../../wording/ru/web-files.ts";
import { inLanguage } from "../texts.ts";

export const words = inLanguage({ ...ru, salesFiles: ruSales }, { ...en, salesFiles: enSales });
