import { FormattedString } from "@grammyjs/parse-mode";
import { compact, countBy, sumBy } from "es-toolkit";
import type { CaseDetails } from "../../app/cases/details.ts";
import type { CaseItem } from "../../app/inbox/case-items.ts";
import type { Attachment } from "../../domain/cases/case.ts";
import type { Decision } from "../../domain/claims/claim.ts";
import { casePath } from "../../domain/item-path.ts";
import { LONGEST_DRAFT } from "../../domain/replies/draft.ts";
import { IN_FLIGHT, isOneOf } from "../../domain/replies/lifecycle.ts";
import { oneLine, shorten } from "../../domain/text/shorten.ts";
import {
  actionLabel,
  caseStateText,
  deadlineText,
  decisionLabel,
  priceText,
  recordLines,
  standingText,
} from "../../wording/cases.ts";
import { dayAndTime } from "../../wording/dates.ts";
import type { Messages } from "../../wording/messages.ts";
import { reasonLine } from "../../wording/reasons.ts";
import { lines, MESSAGE_LIMIT, type Screen } from "../screen.ts";
import type { CaseView } from "../store/case-view.ts";
import { MOST_ACTIONS } from "./case-card-buttons.ts";
import { foldedQuote, urgentStatus, usedLines } from "./draft-card-text.ts";

type Claim = NonNullable<CaseItem["claim"]>;
type Part = FormattedString | string | false | undefined;

/** The blank lines between a card's parts. */
const GAPS = 20;
/** A message is cut only if this much of it would be left. */
const LEAST_OF_MESSAGE = 80;
const CHAT = { messages: 8, least: 300, most: 2400 };
const CLAIM = { words: 1200, summary: 500, actions: 1600, reasons: 400, messages: 4, chat: 800 };
const MOST_NAMES = 4;

const lengthOf = (...parts: Part[]) => lines(parts).text.length;
const card = (...parts: Part[]) => lines(compact(parts), "\n\n");

export function whoDecides(t: Messages, deciders: readonly { name: string }[]): string {
  const names = deciders.slice(0, MOST_NAMES).map(({ name }) => oneLine(name, 20));
  return t.caseCard.deciders(names.join(", ") + (deciders.length > MOST_NAMES ? "…" : ""));
}

function status(t: Messages, view: CaseView): string {
  const { item, state, decidedBy } = view;
  if (view.retired) return view.moved ? t.caseCard.overtaken : t.caseCard.replaced[item.kind];
  if (view.rewriting) return t.draftCard.rewriting;
  if (view.waits && item.snoozedUntil) return t.draftCard.snoozed(dayAndTime(item.snoozedUntil, view.timeZone));
  const text = state === "approved" && view.paused ? t.draftCard.paused : caseStateText(t, item.kind, state);
  if (view.waits) return item.urgent ? urgentStatus(t, text) : text;
  return decidedBy && !isOneOf(state, ["answered_elsewhere", "withdrawn"])
    ? `${text} · ${shorten(decidedBy, 40)}`
    : text;
}

export function caseHeading(t: Messages, { kind, shop, product, orderId }: CaseItem, more: string[] = []): string {
  return compact([
    `${t.caseCard.kinds[kind]} · ${shop.name} · ${t.marketplaces[shop.marketplace]}`,
    oneLine(product, 100),
    compact([orderId && t.caseCard.order(oneLine(orderId, 40)), ...more]).join(" · "),
  ]).join("\n");
}

function top(t: Messages, view: CaseView): FormattedString {
  const { item, order, timeZone } = view;
  const price = item.claim ? item.claim.price : order?.price;
  const purchase = compact([
    order?.size && t.draftCard.purchase.size(oneLine(order.size, 30)),
    price && priceText(t, price),
  ]);
  const deadline = view.waits && deadlineText(t, item, (moment) => dayAndTime(moment, timeZone));
  return lines([FormattedString.b(status(t, view)), caseHeading(t, item, purchase), deadline && `⏳ ${deadline}`]);
}

function attachmentsText(t: Messages, kinds: readonly Attachment["kind"][]): string {
  const counts = countBy(kinds, (kind) => kind);
  const named = (["image", "video", "file"] as const).map(
    (kind) => counts[kind] && `${t.caseCard.attachments[kind]}: ${counts[kind]}`,
  );
  return kinds.length > 0 ? `📎 ${compact(named).join(", ")}` : "";
}

/** Where to find what a card leaves out. The link is text, since Telegram refuses a button that leads to localhost. */
export const whereWhole = (t: Messages, url?: string) => (url ? t.caseCard.onPages(url) : t.caseCard.inCabinet);

/** The latest messages in `room` characters, with a note of what is left out. */
function threadText(t: Messages, view: CaseView, room: number, most: number): FormattedString {
  const words = t.caseCard;
  const hidden = sumBy(view.messages, ({ attachments }) => attachments.length);
  const note = (cut: boolean) => {
    const missing = compact([cut && words.cut, hidden > 0 && words.attachmentsKept(hidden)]);
    return missing.length > 0 && [...missing, whereWhole(t, view.url)].join(" ");
  };
  let left = room - lengthOf(note(true));
  let cut = view.omitted > 0;
  const shown: FormattedString[] = [];
  for (const { author, sentAt, text, attachments } of view.messages.toReversed()) {
    const head = compact([
      t.cases.authors[author],
      dayAndTime(sentAt, view.timeZone),
      attachmentsText(t, attachments),
    ]).join(" · ");
    left -= head.length + 2;
    const fits = shown.length < most && left >= Math.min(text.length, LEAST_OF_MESSAGE);
    cut ||= !fits || text.length > left;
    if (!fits) break;
    shown.unshift(lines([FormattedString.i(head), text !== "" && foldedQuote(shorten(text, left))]));
    left -= text.length;
  }
  return lines([...shown, note(cut)]);
}

function reasonsText(t: Messages, { waits, draft }: CaseView, room: number): string {
  return waits && draft ? shorten(draft.flags.map((flag) => reasonLine(t, flag)).join("\n"), room) : "";
}

function chatText(t: Messages, view: CaseView): FormattedString {
  const { draft, state, counterpart } = view;
  const typed = draft?.source === "person";
  const approved = isOneOf(state, ["approved", ...IN_FLIGHT, "published"]);
  const title = approved ? t.draftCard.reply : typed ? t.draftCard.yourText : t.draftCard.draft;
  const text = (approved || view.waits || view.rewriting || state === "dismissed") && draft?.text;
  // The draft is never cut, since a tap sends it. The reasons and the messages share what is left.
  const reply = text
    ? lines([FormattedString.b(title), FormattedString.blockquote(shorten(text, LONGEST_DRAFT))])
    : undefined;
  const head = lines([top(t, view), view.waits && counterpart && t.caseCard.orderClaim(standingText(t, counterpart))]);
  const why = FormattedString.b(typed && state === "awaiting_approval" ? t.caseCard.warnings : t.draftCard.whyHeld);
  const room = MESSAGE_LIMIT - GAPS - lengthOf(head, reply, why);
  const reasons = reasonsText(t, view, Math.max(room - CHAT.least, 0));
  const used = usedLines(t, reply ? view.used : [], room - reasons.length - 2 * CHAT.least);
  return card(
    head,
    threadText(t, view, Math.min(room - reasons.length - used.length, CHAT.most), CHAT.messages),
    reply,
    used && FormattedString.i(used),
    reasons && lines([why, reasons]),
  );
}

/** A decision as it is sent: the action with its cost and reason, and the whole comment. */
export function decisionText(
  t: Messages,
  decision: Decision,
  offer: Pick<Claim, "actions" | "price">,
): FormattedString {
  const { comment } = decision;
  return lines([
    FormattedString.b(oneLine(decisionLabel(t, decision, offer), 500)),
    comment ? t.caseCard.comment : t.caseCard.noComment,
    comment !== "" && FormattedString.blockquote(shorten(comment, LONGEST_DRAFT)),
  ]);
}

function actionsText(t: Messages, view: CaseView, { actions, price }: Claim): Part {
  const shown = actions.slice(0, MOST_ACTIONS);
  const labels = shown.map((action, index) => {
    // Two actions that do the same are told apart by the marketplace's names.
    const hasTwin =
      action.effect !== "unknown" && shown.some((other) => other !== action && other.effect === action.effect);
    const label = actionLabel(t, action, price) + (hasTwin && action.name ? ` (${action.name})` : "");
    return `${index + 1}. ${oneLine(label, Math.floor(CLAIM.actions / shown.length))}`;
  });
  return (
    shown.length > 0 &&
    lines([
      FormattedString.b(t.caseCard.choose),
      ...labels,
      shown.length < actions.length && `… ${whereWhole(t, view.url)}`,
      view.deciders.length > 0 && whoDecides(t, view.deciders),
    ])
  );
}

function claimText(t: Messages, view: CaseView, claim: Claim): FormattedString {
  const { item, record, waits } = view;
  const words = t.caseCard;
  const inCabinet =
    claim.cabinetOnly && waits && FormattedString.b(words.cabinetOnly(t.marketplaces[item.shop.marketplace]));
  const decided = isOneOf(view.state, ["approved", ...IN_FLIGHT, "published"]) && claim.decision;
  const outcome = decided ? decisionText(t, decided, claim) : waits && actionsText(t, view, claim);
  const flags = view.draft?.flags.filter(({ kind }) => kind !== "cabinet_only") ?? [];
  const reasons = reasonsText(t, { ...view, draft: view.draft && { ...view.draft, flags } }, CLAIM.reasons);
  const head = top(t, view);
  const about = compact([
    claim.reason && words.reason(oneLine(claim.reason, 150)),
    attachmentsText(t, claim.attachments),
  ]);

  // What is decided comes whole. The rest takes what is left, the buyer's own words first.
  const cutNote = `${words.cut} ${whereWhole(t, view.url)}`;
  let room = MESSAGE_LIMIT - GAPS - lengthOf(head, inCabinet, ...about, cutNote, reasons, outcome);
  const said = shorten(item.text, Math.max(Math.min(room, CLAIM.words), 1));
  room -= said.length;
  const ifFits = (part: Part) => {
    if (!part || !waits || lengthOf(part) > room) return undefined;
    room -= lengthOf(part);
    return part;
  };
  const summary = ifFits(
    claim.summary ? lines([FormattedString.b(words.summary), oneLine(claim.summary, CLAIM.summary)]) : undefined,
  );
  const history = ifFits(record && recordLines(t, record).join("\n"));
  const chatRoom = Math.min(room - words.orderChat.length - 1, CLAIM.chat);
  const chat = ifFits(
    view.messages.length > 0 &&
      lines([FormattedString.b(words.orderChat), threadText(t, view, chatRoom, CLAIM.messages)]),
  );
  const buyer = lines([
    said ? foldedQuote(said) : FormattedString.i(words.noWords),
    said !== item.text && cutNote,
    ...about,
  ]);
  return card(head, inCabinet, buyer, summary, history, chat, reasons, outcome);
}

export function caseCardText(t: Messages, view: CaseView): FormattedString {
  const { item, draft } = view;
  if (view.expired) return lines([top(t, view), FormattedString.i(t.retention.gone)]);
  if (view.retired) {
    // What a person typed stays at hand, for them to copy.
    const typed = draft?.source === "person" && draft.text;
    return lines([
      status(t, view),
      caseHeading(t, item),
      typed ? FormattedString.expandableBlockquote(typed) : undefined,
    ]);
  }
  return item.claim ? claimText(t, view, item.claim) : chatText(t, view);
}

/** A card for a workspace that keeps buyers' words out of Telegram. */
export function caseLinkText(t: Messages, view: CaseView, url: string): FormattedString {
  const { item, timeZone } = view;
  return lines([
    FormattedString.b(status(t, view)),
    `${item.shop.name} · ${t.draftCard[item.kind]}`,
    view.waits && deadlineText(t, item, (moment) => dayAndTime(moment, timeZone)),
    view.waits && item.claim?.cabinetOnly && t.caseCard.cabinetOnly(t.marketplaces[item.shop.marketplace]),
    `${url}${casePath(view.caseId)}`,
  ]);
}

/** The newest steps that fit into one message. */
export function caseHistoryScreen(
  t: Messages,
  item: CaseItem,
  history: CaseDetails["history"],
  timeZone: string,
): Screen {
  const steps = history.map(({ event, createdAt, personName, model, text, decision }) => {
    const who = personName ?? model;
    const said = text ?? decision?.comment;
    return compact([
      `${dayAndTime(createdAt, timeZone)} ${t.cases.events[event]}${who ? ` · ${oneLine(who, 60)}` : ""}`,
      decision && item.claim && oneLine(decisionLabel(t, decision, item.claim), 300),
      said && `«${oneLine(said, 160)}»`,
    ]).join("\n");
  });
  const head = lines([FormattedString.b(t.buttons.history), caseHeading(t, item)]);
  const whole = steps.length;
  while (lengthOf(head, ...steps) > MESSAGE_LIMIT - GAPS) steps.shift();
  return { body: card(head, lines([steps.length < whole && "…", ...steps])) };
}
