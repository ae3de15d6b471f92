import { MARKETPLACE_TITLES, type MarketplaceName } from "../marketplace.ts";
import { shorten } from "../text/shorten.ts";
import { storable } from "../text/storable.ts";

/** Leaves room for the marketplace and a number. */
const LONGEST_SELLER_NAME = 40;

/** The seller's name on the marketplace, or else the marketplace's own, made unlike the names that are taken. */
export function defaultName(marketplace: MarketplaceName, seller: string, taken: readonly string[]): string {
  const title = MARKETPLACE_TITLES[marketplace];
  const own = shorten(
    storable(seller)
      .replace(/[\s\p{Cc}]+/gu, " ")
      .trim(),
    LONGEST_SELLER_NAME,
  );
  const isFree = (name: string) => !taken.some((other) => other.toLowerCase() === name.toLowerCase());
  if (own && isFree(own)) return own;
  const base = `${own} ${title}`.trim();
  for (let number = 1; ; number++) {
    const name = number === 1 ? base : `${base} ${number}`;
    if (isFree(name)) return name;
  }
}
