import type { Convention } from "./convention.ts";

export type DecimalMark = "." | ",";

const ROUBLES = /^(?:₽|rub|rur|руб\.?)|(?:₽|rub|rur|руб(?:\.|л[ьяей]+)?|[рp]\.?)$/i;
const PLAIN = /^\d+$/;
/** Digits in threes under one mark, or not grouped; then perhaps a fraction. */
const NUMBER = /^(\d*|[1-9]\d{0,2}([ .,'’])\d{3}(?:\2\d{3})*)(?:([.,])(\d+))?$/;
const SCIENTIFIC = /^(\d)[.,](\d+)e\+?(\d\d?)$/i;
const THOUSANDS_OR_FRACTION = /^[1-9]\d{0,2}([.,])\d{3}$/;
/** What binary fractions leave after the kopecks, as in 0.30000000000000004 and 19.989999999999998. */
const FLOAT_NOISE = /^(?:0*|0{5}\d*|(9{5})\d*)$/;
/** A million such sums still add up within 64 bits. */
const MOST_DIGITS = 10;

const bare = (text: string) => text.replace(ROUBLES, "").trim();

/** A number in hundredths, by its digits alone, so that no binary fraction comes between. */
export function readHundredths(
  written: string,
  mark: Convention<DecimalMark>,
): number | "bad" | "unclear" | "finer" | "rounded" {
  if (PLAIN.test(written)) return written.length > MOST_DIGITS ? "bad" : Number(written) * 100;
  const signed = bare(written.normalize("NFKC").replace(/\s+/g, " "));
  const negative = /^[-−–](.*)$|^\((.*)\)$|^(.*)-$/.exec(signed);
  let text = bare(negative ? (negative[1] ?? negative[2] ?? negative[3] ?? "") : signed.replace(/^\+/, ""));

  const [, lead, digits, power] = SCIENTIFIC.exec(text) ?? [];
  if (digits) {
    // A spreadsheet shows this form with few digits, and saves what it shows.
    if (digits.length < Number(power) + 2) return "rounded";
    text = `${lead}${digits.slice(0, Number(power))}.${digits.slice(Number(power))}0000`;
  }
  const doubtful = THOUSANDS_OR_FRACTION.exec(text)?.[1];
  if (doubtful) {
    const settled = mark.resolve();
    if (!settled) return "unclear";
    text = settled === doubtful ? `${text}0` : text.replace(doubtful, "");
  }
  const [match, grouped = "", groupMark, decimalMark, fraction = ""] = NUMBER.exec(text) ?? [];
  const whole = grouped.replace(/\D/g, "");
  if (!match || whole.length > MOST_DIGITS || (groupMark && groupMark === decimalMark)) return "bad";
  const noise = FLOAT_NOISE.exec(fraction.slice(2));
  if (!noise) return "finer";

  if (decimalMark && !doubtful && !digits) mark.see(decimalMark as DecimalMark);
  else if (groupMark === "." || groupMark === ",") mark.see(groupMark === "." ? "," : ".");
  const size = Number(whole + fraction.slice(0, 2).padEnd(2, "0")) + (noise[1] ? 1 : 0);
  return negative && size > 0 ? -size : size;
}
