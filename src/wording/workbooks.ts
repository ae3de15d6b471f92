import type { HistoryRow } from "../app/replies/history/export.ts";
import { hideContacts } from "../domain/buyers/contacts.ts";
import { givenId } from "../domain/history.ts";
import { toRoubles } from "../domain/models/cost.ts";
import type { BuyerMessage } from "../domain/replies/buyer-message.ts";
import { standingText } from "../domain/replies/posted.ts";
import type { Flag } from "../domain/replies/reasons.ts";
import { type DraftedRow, isAnswered, rowNeed } from "../domain/review-files.ts";
import type { OutputColumn, OutputTable } from "../tables/table-writer.ts";
import type { Messages } from "./messages.ts";
import { reasonLine } from "./reasons.ts";

const MONEY = "0.00##";
export const TIME = "dd.mm.yyyy hh:mm";

function wordsOf(
  { draftCard }: Messages,
  { text, pros, cons, tags }: Pick<BuyerMessage, "text" | "pros" | "cons" | "tags">,
) {
  const parts = [text, pros && `${draftCard.pros}: ${pros}`, cons && `${draftCard.cons}: ${cons}`];
  return [...parts, tags.length > 0 && `${draftCard.tags}: ${tags.join(", ")}`].filter(Boolean).join("\n");
}

const reasonLines = (t: Messages, flags: Flag[]) => flags.map((flag) => reasonLine(t, flag)).join("\n");

export function verdictOf({ review, draft }: DraftedRow): keyof Messages["files"]["verdicts"] {
  if (draft ? draft.answered : isAnswered(review)) return "answered";
  if (review.known) return "known";
  return draft?.decision ?? (rowNeed(review) === "nothing" ? "skip" : "left");
}

/** A row for each row of the seller's file, in its order. */
export function draftsTable(t: Messages, rows: DraftedRow[]): OutputTable<DraftedRow> {
  const { columns: titles, verdicts } = t.files;
  const ownIds = rows.some(({ review }, index) => review.id !== String(index + 1));
  const fromFile: OutputColumn<DraftedRow>[] = [
    { title: titles.id, width: 22, value: ({ review }) => (ownIds ? review.id : null) },
    { title: titles.date, width: 20, value: ({ review }) => review.pointers?.date?.replace(/(?<=-\d\d)T/, " ") },
    { title: titles.article, width: 16, value: ({ review }) => review.pointers?.article },
    { title: titles.order, width: 16, value: ({ review }) => review.pointers?.order },
    { title: titles.product, width: 28, value: ({ review }) => review.message.product },
    { title: titles.name, width: 14, value: ({ review }) => review.message.buyerName },
    { title: titles.rating, width: 10, value: ({ review }) => review.message.rating },
    { title: titles.words, width: 55, value: ({ review }) => wordsOf(t, review.message) },
    {
      title: titles.unread,
      width: 45,
      value: ({ review }) => review.unread?.map(({ column, text }) => `${column}: ${text}`).join("\n"),
    },
  ];
  const reasons = ({ draft }: DraftedRow) =>
    draft?.reasons.flatMap((kind) => {
      const quoted = draft.findings.filter((finding) => finding.kind === kind);
      return quoted.length > 0 ? quoted : { kind, quote: "" };
    });
  const numbers = new Map(rows.map((row, index) => [row, index + 1]));
  return {
    name: t.files.sheet,
    rows,
    columns: [
      { title: titles.number, width: 7, value: (row) => numbers.get(row) },
      // Each cabinet's export has only some of these.
      ...fromFile.filter((column) => rows.some((row) => column.value(row))),
      { title: titles.draft, width: 55, value: ({ draft }) => draft?.reply },
      { title: titles.verdict, width: 22, value: (row) => verdicts[verdictOf(row)] },
      {
        title: titles.reasons,
        width: 45,
        value: (row) => (verdictOf(row) === "known" ? t.files.whyKnown : reasonLines(t, reasons(row) ?? [])),
      },
      {
        title: titles.model,
        width: 26,
        value: ({ draft }) => draft?.model ?? (draft?.reply ? t.audit.template : null),
      },
      { title: titles.cost, width: 14, format: MONEY, value: ({ draft }) => draft?.cost_rub },
    ],
  };
}

/** A moment as the clocks in this zone showed it. */
export function wallClock(timeZone: string): (moment: Date | null) => Date | null {
  // Swedish dates are in ISO order.
  const format = new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });
  return (moment) => moment && new Date(`${format.format(moment).replace(" ", "T")}Z`);
}

/** Like a draft card, it passes through Telegram, so it has no buyers' names or contacts beyond a reply's greeting. */
export function historyTable(t: Messages, rows: AsyncIterable<HistoryRow>, timeZone: string): OutputTable<HistoryRow> {
  const { columns: titles } = t.files;
  const clock = wallClock(timeZone);
  // What stands on the marketplace is then somebody else's text, which our draft's author and gates say nothing of.
  const ours = ({ reply, draft }: HistoryRow) => (reply.state === "answered_elsewhere" ? null : draft);
  const text = ({ reply, draft }: HistoryRow) => reply.correctedText ?? standingText(reply) ?? draft?.text;
  const state = ({ reply }: HistoryRow) => {
    if (reply.imported) return t.shopHistory.exported[reply.state === "dismissed" ? "unanswered" : "answered"];
    return (reply.correctedText === null ? t.states[reply.state] : t.recent.correcting).replace(/^\P{L}+/u, "");
  };
  const author = (draft: HistoryRow["draft"]) => {
    if (!draft || draft.text === null) return null;
    return draft.model ?? (draft.source === "person" ? t.history.person : t.audit.template);
  };
  const gates = (draft: HistoryRow["draft"]) => {
    const found = draft?.flags.filter(({ kind }) => kind !== "shop_mode" && kind !== "mode_rule") ?? [];
    return reasonLines(t, found) || (draft && draft.text !== null ? t.audit.passed : null);
  };
  return {
    name: t.history.sheet,
    rows,
    columns: [
      { title: titles.shop, width: 18, value: ({ shop }) => shop },
      { title: titles.kind, width: 10, value: ({ reply }) => t.draftCard[reply.kind] },
      { title: titles.id, width: 22, value: ({ reply }) => givenId(reply.externalId) },
      { title: titles.date, width: 17, format: TIME, value: ({ reply }) => clock(reply.writtenAt) },
      { title: titles.article, width: 14, value: ({ reply }) => reply.productId },
      { title: titles.product, width: 28, value: ({ reply, title }) => reply.product || title },
      { title: titles.rating, width: 10, value: ({ reply }) => reply.rating },
      {
        title: titles.words,
        width: 55,
        value: ({ reply }) => (reply.expiredAt ? t.retention.gone : hideContacts(wordsOf(t, reply))),
      },
      { title: titles.reply, width: 55, value: text },
      { title: titles.state, width: 24, value: state },
      { title: titles.decidedBy, width: 18, value: (row) => row.decidedAt && (row.decidedBy ?? t.history.automatic) },
      { title: titles.decidedAt, width: 17, format: TIME, value: ({ decidedAt }) => clock(decidedAt) },
      { title: titles.model, width: 26, value: (row) => author(ours(row)) },
      { title: titles.gates, width: 45, value: (row) => gates(ours(row)) },
      { title: titles.cost, width: 14, format: MONEY, value: ({ cost }) => toRoubles(cost) },
    ],
  };
}
