import { HIDDEN, hideContacts } from "../buyers/contacts.ts";
import { greetingName } from "../buyers/greeting-name.ts";
import { type BuyerMessage, buyerWords } from "../replies/buyer-message.ts";
import { DRAFT_WAITS, IN_FLIGHT, isOneOf } from "../replies/lifecycle.ts";
import { standingText } from "../replies/posted.ts";
import { wordsIn } from "./words.ts";

type Item = Parameters<typeof standingText>[0] &
  Pick<BuyerMessage, "buyerName" | "text" | "pros" | "cons" | "tags"> & { correctedText: string | null };

/** What a search reads and shows of an item. Absent text is the empty string. */
export interface SearchedTexts {
  text: string;
  reply: string;
  draft: string;
}

const ENDING = /(?:[иыо]й|[аяоеиыуюь]{0,2}|[оеиы]м)$/;
const withoutEnding = (word: string) => word.replace(ENDING, "");

/** Hides all of a buyer's name but the first name, in any case. Sellers' old replies often greet by the whole name. */
function hideSurname(text: string, buyerName: string): string {
  const first = wordsIn(greetingName(buyerName) ?? "").map((word) => withoutEnding(word.text));
  const rest = wordsIn(buyerName)
    .filter((word) => word.text.length > 2)
    .map((word) => withoutEnding(word.text))
    .filter((root) => !first.includes(root));
  if (rest.length === 0) return text;
  return wordsIn(text)
    .filter((word) => rest.includes(withoutEnding(word.text)) && /^\p{Lu}/u.test(text.slice(word.start, word.end)))
    .reduceRight((shown, { start, end }) => shown.slice(0, start) + HIDDEN + shown.slice(end), text);
}

/** They are masked before they are indexed, so that no query can confirm a guess at what is hidden. */
export function searchedTexts(item: Item, newestDraft: string | null): SearchedTexts {
  const hide = (text: string | null) => hideSurname(hideContacts(text ?? ""), item.buyerName);
  const standing = standingText(item);
  const drafted = standing === null && isOneOf(item.state, [...DRAFT_WAITS, ...IN_FLIGHT]);
  return {
    text: hide(buyerWords(item)),
    reply: hide(item.correctedText ?? standing ?? (item.state === "published" ? newestDraft : null)),
    draft: hide(drafted ? newestDraft : null),
  };
}
