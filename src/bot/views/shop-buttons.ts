import { chunk } from "es-toolkit";
import type { InlineKeyboardButton } from "grammy/types";
import { defineButton, wholeNumber } from "../actions.ts";

/** Opens a shop's own screen. */
export const SHOP = defineButton({ name: "shop", permission: "see" }, wholeNumber);

/** Asks for a shop's new token. */
export const SHOP_TOKEN = defineButton({ name: "shopToken", permission: "manage" }, wholeNumber);

/** The characters that a phone shows on a button. */
export const LABEL_ROOM = { halfRow: 18, wholeRow: 28 };

/** Two buttons to a row only if all fit, since shops' names often differ at the end alone. */
export function fittedRows(buttons: InlineKeyboardButton[]): InlineKeyboardButton[][] {
  return chunk(buttons, buttons.every(({ text }) => text.length <= LABEL_ROOM.halfRow) ? 2 : 1);
}
