import { FormattedString } from "@grammyjs/parse-mode";
import { type Api, GrammyError, InlineKeyboard, InputFile } from "grammy";
import type { InlineKeyboardButton } from "grammy/types";
import { shorten } from "../domain/text/shorten.ts";

/** A message as plain text with entities and no parse mode, so nothing that a buyer or a model wrote becomes markup. */
export interface Screen {
  body: FormattedString | string;
  buttons?: InlineKeyboard;
  /** Sent ahead of the text. A `.png` is shown as a picture. */
  files?: { name: string; bytes: Buffer }[];
}

export const MESSAGE_LIMIT = 4096;
/** Telegram takes about a hundred buttons on a message. */
export const MOST_BUTTONS = 90;

/** The text and the options, as every send and edit method takes them. Telegram would refuse a longer text whole. */
export function asMessage({ body, buttons }: Screen) {
  const whole = lines([body]);
  const text = shorten(whole.text, MESSAGE_LIMIT);
  const entities = whole.entities.filter(({ offset, length }) => offset + length <= text.length);
  return [text, { entities, reply_markup: buttons, link_preview_options: { is_disabled: true } }] as const;
}

export function isUnchanged(error: unknown): boolean {
  return error instanceof GrammyError && error.description.includes("not modified");
}

/** A row of numbered buttons for a list's items, over the buttons that turn its pages. */
export function pageButtons(
  items: InlineKeyboardButton[],
  page: number,
  more: boolean,
  dataOf: (page: number) => string,
) {
  const turns = [];
  if (page > 0) turns.push(InlineKeyboard.text("←", dataOf(page - 1)));
  if (more) turns.push(InlineKeyboard.text("→", dataOf(page + 1)));
  return new InlineKeyboard([items, turns].filter((row) => row.length > 0));
}

/** One page of rows of buttons, and the row that turns the pages. A page past the end is the last. */
export function paged(rows: InlineKeyboardButton[][], wanted: number, size: number, dataOf: (page: number) => string) {
  const page = Math.max(Math.min(wanted, Math.ceil(rows.length / size) - 1), 0);
  const end = (page + 1) * size;
  return [...rows.slice(end - size, end), ...pageButtons([], page, rows.length > end, dataOf).inline_keyboard];
}

export async function sendFiles(api: Api, chatId: number, { files = [] }: Screen): Promise<void> {
  for (const { name, bytes } of files) {
    await api[name.endsWith(".png") ? "sendPhoto" : "sendDocument"](chatId, new InputFile(bytes, name), {
      disable_notification: true,
    });
  }
}

export function lines(parts: (FormattedString | string | false | undefined)[], separator = "\n"): FormattedString {
  return FormattedString.join(
    parts.filter((part) => part !== undefined && part !== false),
    separator,
  );
}

/** A keyboard of these rows, less the buttons and rows that are absent. */
export function keyboard(
  ...rows: ((InlineKeyboardButton | false | undefined)[] | false | undefined)[]
): InlineKeyboard {
  const filled = rows.map((row) => (row || []).flatMap((button) => button || []));
  return new InlineKeyboard(filled.filter((row) => row.length > 0));
}

/** A label that shows whether its choice is on. */
export function ticked(on: boolean, label: string): string {
  return `${on ? "✅" : "▫️"} ${label}`;
}
