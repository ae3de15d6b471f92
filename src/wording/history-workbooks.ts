// The workbooks of the history's export. A chat's and a claim's words were masked before they were stored.

import type { HistoryPart, HistoryRow } from "../app/replies/history/export.ts";
import type { OutputColumn, OutputTable } from "../tables/table-writer.ts";
import { caseStateText, decisionLabel } from "./cases.ts";
import type { Messages } from "./messages.ts";
import { historyTable, TIME, wallClock } from "./workbooks.ts";

type Message = HistoryRow<"chats">;
type Claim = HistoryRow<"claims">;

function aboutColumns(t: Messages, title: string): OutputColumn<Message | Claim>[] {
  const { columns: titles } = t.files;
  return [
    { title: titles.shop, width: 18, value: ({ shop }) => shop },
    { title, width: 22, value: ({ externalId }) => externalId },
    { title: titles.order, width: 18, value: ({ orderId }) => orderId },
    { title: titles.article, width: 14, value: ({ productId }) => productId },
    { title: titles.product, width: 28, value: ({ product }) => product },
  ];
}

function chatsTable(t: Messages, rows: AsyncIterable<Message>, timeZone: string): OutputTable<Message> {
  const { sheets, columns: own } = t.caseReports.export;
  const clock = wallClock(timeZone);
  return {
    name: sheets.chats,
    rows,
    columns: [
      ...aboutColumns(t, t.draftCard.chat),
      { title: t.files.columns.date, width: 17, format: TIME, value: ({ sentAt }) => clock(sentAt) },
      { title: own.author, width: 22, value: ({ author, ours }) => (ours ? own.ours : t.cases.authors[author]) },
      { title: own.message, width: 70, value: ({ text, expired }) => (expired ? t.retention.gone : text) },
      { title: own.attachments, width: 12, value: ({ attachments }) => attachments || null },
    ],
  };
}

function claimsTable(t: Messages, rows: AsyncIterable<Claim>, timeZone: string): OutputTable<Claim> {
  const { columns: titles } = t.files;
  const { sheets, columns: own } = t.caseReports.export;
  const clock = wallClock(timeZone);
  return {
    name: sheets.claims,
    rows,
    columns: [
      ...aboutColumns(t, t.draftCard.claim),
      { title: titles.date, width: 17, format: TIME, value: ({ writtenAt }) => clock(writtenAt) },
      { title: own.reason, width: 28, value: ({ reason }) => reason },
      { title: own.words, width: 55, value: ({ text, expiredAt }) => (expiredAt ? t.retention.gone : text) },
      { title: own.attachments, width: 12, value: ({ attachments }) => attachments || null },
      { title: own.price, width: 12, format: "0.00", value: ({ price }) => price && price.amount / 100 },
      { title: own.currency, width: 10, value: ({ price }) => price?.currency },
      {
        title: titles.state,
        width: 28,
        value: ({ state }) => caseStateText(t, "claim", state).replace(/^\P{L}+/u, ""),
      },
      { title: own.decision, width: 45, value: (row) => row.decision && decisionLabel(t, row.decision, row) },
      { title: own.comment, width: 45, value: ({ decision }) => decision?.comment },
      { title: titles.decidedBy, width: 18, value: ({ decidedBy }) => decidedBy },
      { title: titles.decidedAt, width: 17, format: TIME, value: ({ decidedAt }) => clock(decidedAt) },
    ],
  };
}

export function exportTable(t: Messages, part: HistoryPart, timeZone: string): OutputTable<unknown> {
  switch (part.request.kind) {
    case "replies":
      return historyTable(t, part.rows("replies"), timeZone);
    case "chats":
      return chatsTable(t, part.rows("chats"), timeZone);
    case "claims":
      return claimsTable(t, part.rows("claims"), timeZone);
  }
}
