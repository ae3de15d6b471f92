import { uniq } from "es-toolkit";
import { detail } from "./card-lines.ts";
import type { CardDetail } from "./marketplace.ts";

/** A card says which sizes are made. It knows nothing of stock, so the name must not suggest it. */
const SIZES_MADE = "Выпускаемые размеры";
export const SIZE_SUBJECT = "размер ростовка";

const SIZE_NAME = /(?<!\p{L})(?:размеры?|рост)(?!\p{L})/iu;
const COLOUR_NAME = /цвет/i;
const LETTER_SIZES = "XXXS 3XS XXS 2XS XS S M L XL XXL 2XL XXXL 3XL XXXXL 4XL".split(" ");
const NUMERIC = new Intl.Collator("ru", { numeric: true });

/** From small to large, so that the line stays the same whatever order a marketplace lists them in. */
export function bySize(one: string, other: string): number {
  const place = (size: string) => LETTER_SIZES.indexOf(size.toUpperCase()) + 1 || LETTER_SIZES.length + 1;
  return place(one) - place(other) || NUMERIC.compare(one, other);
}

/** `scale` is the marketplace's name for the kind of size, such as «Российский размер». */
export function sizesMade(sizes: readonly string[], scale = ""): CardDetail[] {
  const note = /^(?:размеры?)?$/i.test(scale) ? "" : ` (${scale.toLowerCase()})`;
  return detail(SIZES_MADE, uniq(sizes).join(", ") + note, SIZE_SUBJECT);
}

/** The characteristics by which the variants of one model differ, with their values. */
export type Variant = ReadonlyMap<string, readonly string[]>;

const namesIn = (variant: Variant, pattern: RegExp) => [...variant.keys()].filter((name) => pattern.test(name));

export const hasSize = (variant: Variant) => namesIn(variant, SIZE_NAME).length > 0;

/** Where each size is a product of its own: the sizes in which this variant's colour is made. */
export function siblingSizes(own: Variant, siblings: readonly Variant[]): CardDetail[] {
  const colours = namesIn(own, COLOUR_NAME);
  const colourOf = (variant: Variant) => JSON.stringify(colours.map((name) => variant.get(name)?.toSorted()));
  const alike = [own, ...siblings.filter((sibling) => colourOf(sibling) === colourOf(own))];
  return namesIn(own, SIZE_NAME).flatMap((name) => {
    const sizes = uniq(alike.flatMap((variant) => variant.get(name) ?? []).filter(Boolean));
    // The variant's own size is already among its characteristics.
    return sizes.every((size) => own.get(name)?.includes(size)) ? [] : sizesMade(sizes.sort(bySize), name);
  });
}
