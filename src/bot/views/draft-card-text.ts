import { FormattedString } from "@grammyjs/parse-mode";
import type { DraftView } from "../../app/replies/draft-view.ts";
import { itemPath } from "../../domain/item-path.ts";
import { PROFILES } from "../../domain/marketplace.ts";
import type { BuyerMessage } from "../../domain/replies/buyer-message.ts";
import { LONGEST_DRAFT } from "../../domain/replies/draft.ts";
import { IN_FLIGHT, isOneOf, WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { oneLine, shorten } from "../../domain/text/shorten.ts";
import { day, dayAndTime } from "../../wording/dates.ts";
import { entryName } from "../../wording/knowledge.ts";
import type { Messages } from "../../wording/messages.ts";
import { reasonLine } from "../../wording/reasons.ts";
import { lines, MESSAGE_LIMIT } from "../screen.ts";

/** Line breaks, headings and the note on a shortened text. */
const FRAME = 160;
const BUYER_WORDS = { least: 200, most: 2000, folded: 400 };
const USED = { most: 3, longest: 50 };
const LONGEST_VARIANT = 30;

function status(t: Messages, view: DraftView): string {
  if (view.rewriting) return t.draftCard.rewriting;
  if (view.snoozedUntil) return t.draftCard.snoozed(dayAndTime(view.snoozedUntil, view.timeZone));
  if (view.correcting && view.state === "awaiting_approval") return t.draftCard.correcting;
  if (view.state === "needs_attention" && view.draft.flags.some(({ kind }) => kind === "unconfirmed"))
    return t.draftCard.unconfirmed;
  const held = view.state === "approved" && view.paused;
  const state = view.inModeration ? t.draftCard.inModeration : held ? t.draftCard.paused : t.states[view.state];
  if (view.urgent) return urgentStatus(t, state);
  const decided = view.decidedBy && !isOneOf(view.state, ["received", "drafting", "answered_elsewhere", "withdrawn"]);
  return decided ? `${state} · ${shorten(view.decidedBy ?? "", 40)}` : state;
}

function purchaseLine(t: Messages, { purchase }: BuyerMessage): string {
  const { size, colour, fit, outcome } = purchase ?? {};
  const words = t.draftCard.purchase;
  return [
    size && words.size(shorten(size, LONGEST_VARIANT)),
    colour && words.colour(shorten(colour, LONGEST_VARIANT)),
    fit && words[fit],
    outcome && words[outcome],
  ]
    .filter(Boolean)
    .join(" · ");
}

function heading(t: Messages, { shop, message, photos, followUp, answerBy, timeZone }: DraftView): string {
  const { rating } = message;
  const about = [
    rating === null ? t.draftCard[message.kind] : "★".repeat(rating) + "☆".repeat(5 - rating),
    message.buyerName,
    followUp && t.draftCard.followUp,
    photos.length > 0 && t.draftCard.photos(photos.length),
    answerBy && t.draftCard.answerBy(dayAndTime(answerBy, timeZone)),
  ];
  return [
    `${shop} · ${t.marketplaces[message.marketplace]}`,
    shorten(message.product, 100),
    purchaseLine(t, message),
    about.filter(Boolean).join(" · "),
  ]
    .filter(Boolean)
    .join("\n");
}

export const foldedQuote = (words: string) =>
  words.length > BUYER_WORDS.folded ? FormattedString.expandableBlockquote(words) : FormattedString.blockquote(words);

/** The red dot stands in for the state's own sign. */
export const urgentStatus = (t: Messages, state: string) => `${t.draftCard.urgent} · ${state.replace(/^\S+ /, "")}`;

/** The buyer's words in `room` characters. Each part gets a share, so a long text cannot push the cons off the card. */
function buyerQuote(t: Messages, { text, pros, cons, tags }: BuyerMessage, room: number): FormattedString {
  const labelled = (label: string, part: string) => part && `${label}: ${part}`;
  const parts = [
    text,
    labelled(t.draftCard.pros, pros),
    labelled(t.draftCard.cons, cons),
    labelled(t.draftCard.tags, tags.join(", ")),
  ].filter(Boolean);
  if (parts.length === 0) return FormattedString.i(t.draftCard.noText);

  let left = room;
  let share = room;
  for (const [index, length] of parts
    .map((part) => part.length)
    .sort((a, b) => a - b)
    .entries()) {
    share = Math.floor(left / (parts.length - index));
    if (length > share) break;
    left -= length;
  }
  const cut = parts.reduce((total, part) => total + part.length, 0) > room;
  const words = parts.map((part) => (cut ? shorten(part, share) : part)).join("\n");
  return lines([foldedQuote(words), cut ? FormattedString.i(t.draftCard.cut) : undefined]);
}

function replyQuote(t: Messages, { state, draft, postedText, canPublish }: DraftView): FormattedString | undefined {
  const text = postedText ?? draft.text;
  if (!text) return undefined;
  const title =
    postedText !== null || isOneOf(state, ["approved", ...IN_FLIGHT])
      ? t.draftCard.reply
      : draft.source === "person"
        ? t.draftCard.yourText
        : t.draftCard.draft;
  const shown = shorten(text, LONGEST_DRAFT);
  // A tap copies code, for a seller who has to paste the text into the cabinet.
  return lines([
    FormattedString.b(title),
    canPublish ? FormattedString.blockquote(shown) : FormattedString.code(shown),
  ]);
}

function footnote(t: Messages, { offer, fact, correcting, state, message, sameRatings, timeZone }: DraftView): string {
  if (sameRatings > 0) return t.draftCard.sameRatings(sameRatings);
  if (correcting && state === "needs_attention" && PROFILES[message.marketplace].correctsByDeleting)
    return t.draftCard.mayBeDeleted;
  if (correcting && isOneOf(state, WITH_PERSON)) return t.corrections[message.marketplace];
  if (!fact) return offer ? t.facts.offer : "";
  const kept = fact.productId === null ? t.facts.keptForShop : t.facts.keptForProduct;
  return fact.expiresAt ? `${kept}\n${t.facts.until(day(fact.expiresAt, timeZone))}` : kept;
}

/** The entries that a draft used, as far as `room` allows. */
export function usedLines(t: Messages, used: DraftView["used"], room: number): string {
  if (used.length === 0) return "";
  const named = used.slice(0, USED.most).map((entry) => {
    const text = entry.text === null ? t.knowledge.changedSince : oneLine(entry.text, USED.longest);
    return `${entryName(t, entry)}: ${text}`;
  });
  const rest = used.slice(USED.most).map(({ id }) => t.knowledge.number(id));
  const full = [t.knowledge.used, ...named, rest.join(", ")].filter(Boolean).join("\n");
  const brief = `${t.knowledge.used} ${used.map(({ id }) => t.knowledge.number(id)).join(", ")}`;
  return [full, brief].find((text) => text.length <= room) ?? "";
}

/** A card for a workspace that keeps buyers' words out of Telegram. */
export function linkCardText(t: Messages, view: DraftView, url: string): FormattedString {
  return lines([
    view.replaced ? t.draftCard.replaced : FormattedString.b(status(t, view)),
    `${view.shop} · ${t.draftCard[view.message.kind]}`,
    `${url}${itemPath(view.replyId)}`,
  ]);
}

export function draftCardText(t: Messages, view: DraftView): FormattedString {
  if (view.replaced) {
    // What a person typed stays at hand, for them to copy.
    const typed = view.draft.source === "person" && view.draft.text;
    return lines([
      t.draftCard.replaced,
      heading(t, view),
      typed ? FormattedString.expandableBlockquote(typed) : undefined,
    ]);
  }

  const top = lines([FormattedString.b(status(t, view)), heading(t, view)]);
  if (view.expired) return lines([top, FormattedString.i(t.retention.gone)]);
  const reply = replyQuote(t, view);
  // The reply is never cut, since a tap publishes it. The reasons and the buyer's words share what is left.
  const note = footnote(t, view);
  const room = MESSAGE_LIMIT - FRAME - note.length - top.text.length - (reply?.text.length ?? 0);
  const flags = isOneOf(view.state, WITH_PERSON) ? view.draft.flags : [];
  const reasons = shorten(flags.map((flag) => reasonLine(t, flag)).join("\n"), room - BUYER_WORDS.least);
  // A text from elsewhere used none.
  const ownText = view.draft.text !== null && view.state !== "answered_elsewhere";
  const used = usedLines(t, ownText ? view.used : [], room - reasons.length - BUYER_WORDS.folded);
  const warns = view.draft.source === "person" && view.state === "awaiting_approval";

  return lines(
    [
      lines([top, buyerQuote(t, view.message, Math.min(room - reasons.length - used.length, BUYER_WORDS.most))]),
      reply,
      used ? FormattedString.i(used) : undefined,
      reasons ? lines([FormattedString.b(warns ? t.draftCard.warnings : t.draftCard.whyHeld), reasons]) : undefined,
      note || undefined,
    ],
    "\n\n",
  );
}
