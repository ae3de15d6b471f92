import type { InlineKeyboardButton } from "grammy/types";
import { z } from "zod";
import type { Shop } from "../../../app/access/rights.ts";
import { PERIODS } from "../../../domain/reports/terms.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import type { Messages } from "../../../wording/messages.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import { pageButtons } from "../../screen.ts";
import { fittedRows, LABEL_ROOM } from "../../views/shop-buttons.ts";

/** A period, a shop or 0 for all, and the page of the shops' buttons. */
export const STATS = defineButton({ name: "stats", permission: "see" }, z.enum(PERIODS), wholeNumber, wholeNumber);

const SHOPS_PER_PAGE = 7;

export const chosen = (on: boolean, label: string) => (on ? `✅ ${label}` : label);

/** Rows that narrow a report to one shop. Somebody with a single shop has nothing to choose. */
export function shopChoices(
  t: Messages,
  { shops, only }: { shops: readonly Shop[]; only?: Shop },
  page: number,
  dataOf: (shopId: number, page: number) => string,
): InlineKeyboardButton[][] {
  if (shops.length < 2) return [];
  const current = only?.id ?? 0;
  const end = (page + 1) * SHOPS_PER_PAGE;
  const choices = [{ id: 0, name: t.reports.allShops }, ...shops.slice(end - SHOPS_PER_PAGE, end)].map(
    ({ id, name }) => ({
      text: chosen(id === current, oneLine(name, LABEL_ROOM.wholeRow)),
      callback_data: dataOf(id, page),
    }),
  );
  const turns = pageButtons([], page, shops.length > end, (other) => dataOf(current, other));
  return [...fittedRows(choices), ...turns.inline_keyboard];
}
