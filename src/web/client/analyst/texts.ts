import { analystPages as en } from "../../../wording/en/web-analyst.ts";
import { analystPages as ru } from "../../../wording/ru/web-analyst.ts";
import { inLanguage } from "../texts.ts";

export const own = inLanguage(ru, en);
