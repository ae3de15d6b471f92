import { reportPages as en } from "../../../wording/en/web-reports.ts";
import { reportPages as ru } from "../../../wording/ru/web-reports.ts";
import type { ChartData } from "../../api/reports/parts.ts";
import { inLanguage, language } from "../texts.ts";

export const words = inLanguage(ru, en);

const FORMATS: Record<ChartData["unit"], Intl.NumberFormatOptions> = {
  count: {},
  money: { maximumFractionDigits: 2 },
  share: { style: "percent", maximumFractionDigits: 1 },
  stars: { minimumFractionDigits: 2, maximumFractionDigits: 2 },
  minutes: { maximumFractionDigits: 1 },
};
const SIGNS = { count: "", share: "", money: "\u00a0₽", stars: "★", minutes: `\u00a0${words.minutes}` };

/** `short` is for a chart's scale. */
export function inUnit(unit: ChartData["unit"], value: number | null, short = false): string {
  if (value === null) return "–";
  const format: Intl.NumberFormatOptions = short
    ? { notation: "compact", minimumFractionDigits: 0, maximumFractionDigits: 2 }
    : {};
  return value.toLocaleString(language, { ...FORMATS[unit], ...format }) + SIGNS[unit];
}
