import { LinkifyIt } from "linkify-it";

export const HIDDEN = "[…]";

const linkify = new LinkifyIt({ fuzzyLink: true }).tlds(
  ["online", "store", "site", "app", "club", "link", "market", "top", "xyz", "рус"],
  true,
);

/** The link finder gets the text in bounded runs, so that its time can't grow faster than the length. */
const RUN = /\S{1,500}/gu;
const MAYBE_ADDRESS = /[.:@]\S/;
const LOOSE_EMAIL =
  /(?<![\p{L}\d._+-])[\p{L}\d._+-]{1,64} ?@ ?[\p{L}\d-]{2,40}[.,] ?(?:[a-z]{2,10}|ру|рф|ком)(?!\p{L})/giu;
const APP_LINK = /(?<![a-z])(?:tg|viber|whatsapp):\/\/\S+/gi;
const HANDLE = /(?<![\p{L}\d])@[\p{L}\d_](?:[\p{L}\d_.]{1,62})[\p{L}\d_]|[\w.+-]{2,64}@[a-z][a-z\d]{2,30}/giu;

const PHONE_WORDS = "тел|звон|ва[тц]сап|вотсап|вайбер|whatsapp|viber|мой номер";
const GAP = String.raw`[\p{Zs}\p{Pd}().]{0,3}`;
const SEPARATOR = String.raw`[\p{Zs}\p{Pd}()]{1,3}`;

/** Ten digits in a row are left alone unless a word calls them a phone: article numbers look the same. */
const NUMBERS = {
  card: String.raw`\d{4}(?:[\p{Zs}\p{Pd}]?\d{4}){3}(?: ?\d{2,3}(?!\d))?`,
  international: String.raw`\+ ?\d(?:${GAP}\d){9,12}`,
  domestic: String.raw`[78]${GAP}[3489](?:${GAP}\d){2}${GAP}\d(?:${GAP}\d){6}`,
  neighbouring: String.raw`(?:375|380|99[2-8])\d{9}|[78]\d{10}`,
  withoutCountry: String.raw`\(?(?:9\d\d|49[59]|812)${SEPARATOR}\d{3}${GAP}\d\d${GAP}\d\d`,
  announced: String.raw`(?<=(?:${PHONE_WORDS})\p{L}{0,5}[\s.:]{1,3})(?:\d{10}|\d{3}-\d\d-\d\d)`,
};
const NUMBER = new RegExp(`(?=[\\d+(])(?<!\\d)(?:${Object.values(NUMBERS).join("|")})(?!\\d)`, "giu");

/** Runs of numbers that have a phone's digits by chance. */
const INNOCENT_NUMBERS = [
  /^[78] \d{3} \d{3} \d{4,}$/, // «8 300 400 5000»
  /\d\d\.\d\d\.20\d\d/, // a date
  /^\d{8,10}\D/, // an article number, then a size or a count
];

/**
 * A buyer's text without phone numbers, e-mails, handles, links and bank card numbers, for showing outside the
 * marketplace. Article numbers, prices, dates and sizes stay.
 */
export function hideContacts(text: string): string {
  return replaceContacts(text, () => HIDDEN);
}

type Hide = (found: string) => string;

export function replaceContacts(text: string, hide: Hide): string {
  return text
    .replace(APP_LINK, hide)
    .replace(LOOSE_EMAIL, hide)
    .replace(RUN, (run) => replaceLinks(run, hide))
    .replace(HANDLE, hide)
    .replace(NUMBER, (number) => (INNOCENT_NUMBERS.some((shape) => shape.test(number)) ? number : hide(number)));
}

function replaceLinks(run: string, hide: Hide): string {
  if (!MAYBE_ADDRESS.test(run)) return run;
  let shown = "";
  let from = 0;
  for (const link of linkify.match(run) ?? []) {
    shown += run.slice(from, link.index) + hide(run.slice(link.index, link.lastIndex));
    from = link.lastIndex;
  }
  return shown + run.slice(from);
}

export const hasContacts = (text: string) => hideContacts(text) !== text;
