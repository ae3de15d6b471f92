/** `[$€-407]` names a currency and a locale, and `[$-419]` only a locale. */
const BRACKETED = /\[\$([^\]-]*)(?:-([^\]]*))?\]/g;
const ROUBLE = /^(?:₽|rub|rur|руб\.?|[рp]\.?)$/i;
/** The Belarusian locale, whose rouble is written with the same symbol as the Russian one. */
const BELARUS = /^(?:0*423|\w+-BY)$/i;
const CODES = Intl.supportedValuesOf("currency").filter((code) => !ROUBLE.test(code));
const WORDS = "тг|тенге|сум|сом|драм|грн|лари|манат|юан\\p{L}*|долл\\p{L}*|евро|бел\\.? ?руб|Br|zł|元";
const OTHER_CURRENCY = new RegExp(`(?!₽)\\p{Sc}|(?<!\\p{L})(?:${CODES.join("|")}|${WORDS})(?!\\p{L})`, "iu");

/** The currency that a spreadsheet's number format shows, unless it is the rouble. */
export function foreignCurrency(format: string): string | undefined {
  for (const [, sign = "", locale = ""] of format.matchAll(BRACKETED)) {
    if (sign === "") continue;
    if (!ROUBLE.test(sign.trim())) return sign;
    if (BELARUS.test(locale)) return "BYN";
  }
  // `_€` is a space as wide as the sign, and shows none.
  return OTHER_CURRENCY.exec(format.replace(/\[[^\]]*\]|[_*].|["\\]/g, ""))?.[0];
}
