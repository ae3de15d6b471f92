import { FormattedString } from "@grammyjs/parse-mode";
import { GrammyError, InlineKeyboard } from "grammy";
import type { InlineKeyboardButton } from "grammy/types";
import { shorten } from "../domain/text/shorten.ts";

/** A message as plain text with entities and no parse mode, so nothing that a buyer or a model wrote becomes markup. */
export interface Screen {
  body: FormattedString;
  buttons?: InlineKeyboard;
}

/** The text and the options, as every send and edit method takes them. */
export function asMessage({ body, buttons }: Screen) {
  const options = { entities: body.entities, reply_markup: buttons, link_preview_options: { is_disabled: true } };
  return [body.text, options] as const;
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

export function lines(parts: (FormattedString | string | undefined)[], separator = "\n"): FormattedString {
  return FormattedString.join(
    parts.filter((part) => part !== undefined),
    separator,
  );
}

export function oneLine(text: string, max: number): string {
  return shorten(text.replace(/\s+/g, " "), max);
}

export function day(moment: Date): string {
  return moment.toLocaleDateString("ru-RU", { timeZone: "Europe/Moscow" });
}
