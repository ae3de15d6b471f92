import { chanceFrom } from "./chance.ts";

// No A to F and no 1 to 6, which read as places, and no vowels, which would spell «own» or «rival».
const LETTERS = "GHJKLMNPQRSTVWXZ";
const SHAPE = [LETTERS, "789", LETTERS, LETTERS];

export const OFFER_ID = new RegExp(`^${SHAPE.map((signs) => `[${signs}]`).join("")}$`);

/** Whether ids differ in at most one character. Such ids look like a series, and one typo confuses them. */
export function areAlike(one: string, other: string): boolean {
  return [...one].filter((sign, index) => sign !== other[index]).length < 2;
}

/** An id derived from the offer's name, so it is stable across tests unless it resembles a `taken` one. */
export function offerId(name: string, taken: readonly string[] = []): string {
  const random = chanceFrom([...name].reduce((hash, sign) => Math.imul(hash, 31) + (sign.codePointAt(0) ?? 0), 7));
  for (;;) {
    const id = SHAPE.map((signs) => signs.charAt(random() * signs.length)).join("");
    if (!taken.some((other) => areAlike(id, other))) return id;
  }
}
