import { z } from "zod";
import { detail, measure, packageDetails } from "../card-lines.ts";
import { label, readableRows } from "../fields.ts";
import type { CardDetail } from "../marketplace.ts";

const timeUnit = z.enum(["HOUR", "DAY", "WEEK", "MONTH", "YEAR"]).optional().catch(undefined);

/** «12 месяцев», «2 года». */
function duration(count: number | undefined, unit: z.output<typeof timeUnit>): string {
  if (!count || !unit) return "";
  return count.toLocaleString("ru", {
    style: "unit",
    unit: unit.toLowerCase(),
    unitDisplay: "long",
    useGrouping: false,
  });
}

/** The comment stays on the period's line, since it often limits it: «на аккумулятор — 6 месяцев». */
const period = z
  .object({ timePeriod: measure, timeUnit, comment: label })
  .transform(({ timePeriod, timeUnit, comment }) => {
    const length = duration(timePeriod, timeUnit);
    return length && comment ? `${length} (${comment})` : length || comment;
  })
  .catch("");

const MARKDOWNS = new Map(
  Object.entries({
    PREOWNED: "бывший в употреблении",
    SHOWCASESAMPLE: "витринный образец",
    REFURBISHED: "повторная продажа",
    REDUCTION: "с дефектами",
    RENOVATED: "восстановленный",
  }),
);
const LOOKS = new Map(Object.entries({ PERFECT: "идеальный", EXCELLENT: "отличный", GOOD: "хороший" }));

const condition = z
  .object({ type: label, quality: label, reason: label })
  .transform(({ type, quality, reason }) => {
    const look = LOOKS.get(quality);
    return [MARKDOWNS.get(type), look && `внешний вид ${look}`, reason].filter(Boolean).join(", ");
  })
  .catch("");

/** What an offer holds outside its category's parameters. No odd value fails it. */
export const offerDetailsSchema = z.object({
  weightDimensions: z.object({ length: measure, width: measure, height: measure, weight: measure }).catch({}),
  boxCount: measure,
  guaranteePeriod: period,
  shelfLife: period,
  lifeTime: period,
  age: z
    .object({ value: measure, ageUnit: timeUnit })
    .transform(({ value, ageUnit }) => duration(value, ageUnit))
    .catch(""),
  condition,
  vendorCode: label,
  certificates: readableRows(label),
  manuals: readableRows(z.object({ title: label }).transform(({ title }) => title)),
  downloadable: z.boolean().catch(false),
});

export function offerDetails(offer: z.output<typeof offerDetailsSchema>): CardDetail[] {
  const list = (words: string[]) => words.filter(Boolean).join(", ");
  return [
    ...packageDetails(offer.weightDimensions),
    ...detail("Количество упаковок", (offer.boxCount ?? 1) > 1 ? `${offer.boxCount} шт.` : "", "упаковка коробка"),
    ...detail("Гарантийный срок", offer.guaranteePeriod, "гарантия"),
    ...detail("Срок годности", offer.shelfLife, "годность годен хранить хранение"),
    ...detail("Срок службы", offer.lifeTime, "служба служит прослужит"),
    ...detail("Минимальный возраст", offer.age, "возраст ребёнок"),
    ...detail("Уценка", offer.condition, "уценка новый состояние дефект"),
    ...detail("Артикул производителя", offer.vendorCode, "артикул"),
    ...detail("Номера документов на товар", list(offer.certificates), "документ сертификат декларация"),
    ...detail("Инструкции в карточке", list(offer.manuals), "инструкция"),
    ...detail("Цифровой товар", offer.downloadable ? "да" : ""),
  ];
}
