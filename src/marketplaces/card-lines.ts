import { uniqBy } from "es-toolkit";
import { z } from "zod";
import { oneLine } from "../domain/text/shorten.ts";
import { storable } from "../domain/text/storable.ts";
import { cardText } from "./fields.ts";
import type { CardDetail, ProductCard } from "./marketplace.ts";

/** Nothing for an empty value. `subject` is needed where buyers ask in other words than the name's. */
export function detail(name: string, value: string, subject = name): CardDetail[] {
  return name && value ? [{ line: storable(`${name}: ${value}`).replace(/\s+/g, " "), subject }] : [];
}

/** The description, then the characteristics, then those details that do not repeat one of them. */
export function cardLines(
  description: string,
  characteristics: readonly (readonly [string, string])[],
  details: readonly CardDetail[],
): Pick<ProductCard, "text" | "details"> {
  const written = cardText(description, characteristics);
  const said = new Set(written.split("\n"));
  const added = uniqBy(details, ({ line }) => line).filter(({ line }) => !said.has(line));
  return { text: [written, ...added.map(({ line }) => line)].filter(Boolean).join("\n"), details: added };
}

const LONGEST_NAME = 200;

/** A card's brand and category, each as one short line. */
export function brandAndCategory(brand = "", category = ""): Pick<ProductCard, "brand" | "category"> {
  return { brand: oneLine(brand, LONGEST_NAME), category: oneLine(category, LONGEST_NAME) };
}

/** Marketplaces give zero for a measure that the seller left empty. */
export const measure = z
  .union([z.number(), z.string().transform(Number)])
  .pipe(z.number().positive())
  .optional()
  .catch(undefined);

const FIGURE = new Intl.NumberFormat("ru", { useGrouping: false, maximumFractionDigits: 3 });

type Measures = Partial<Record<"length" | "width" | "height" | "weight", number>>;

/** These are the package's, and the names say so, or a box's length would pass for the product's. */
export function packageDetails(
  { length, width, height, weight }: Measures,
  units: { length?: string; weight?: string } = { length: "см", weight: "кг" },
): CardDetail[] {
  const spelt = (value?: number, unit?: string) => (value && unit ? `${FIGURE.format(value)} ${unit}` : "");
  const box = "упаковка коробка габариты";
  return [
    ...detail("Длина упаковки", spelt(length, units.length), box),
    ...detail("Ширина упаковки", spelt(width, units.length), box),
    ...detail("Высота упаковки", spelt(height, units.length), box),
    ...detail("Вес с упаковкой", spelt(weight, units.weight), "вес весит масса"),
  ];
}
