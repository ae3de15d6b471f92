import { FormattedString } from "@grammyjs/parse-mode";
import { z } from "zod";
import type { App } from "../app/app.ts";
import { type EditTarget, savePendingEdit } from "../app/inbox/pending-edits.ts";
import type { BotContext } from "./context.ts";
import { asMessage, isUnchanged, type Screen } from "./screen.ts";

/** A number in a button's data. A client can send any data, so each part is checked when it is tapped. */
export const wholeNumber = z
  .string()
  .regex(/^\d{1,15}$/)
  .transform(Number);

/** A refusal must be dismissed, and a confirmation fades by itself. */
export async function answerTap(ctx: BotContext, refusal?: string, done?: string): Promise<void> {
  // A query expires within seconds, and the decision stands whether or not the toast is shown.
  await ctx.answerCallbackQuery({ text: refusal ?? done, show_alert: refusal !== undefined }).catch(() => {});
}

/** Turns the tapped message into another screen. */
export async function redraw(ctx: BotContext, screen: Screen): Promise<void> {
  try {
    await ctx.editMessageText(...asMessage(screen));
  } catch (error) {
    if (!isUnchanged(error)) await ctx.reply(...asMessage(screen));
  }
}

/** Opens the reply field under the tapped message, and stores what the typed text will be for. */
export async function askToType(
  app: App,
  ctx: BotContext,
  { text, hint, current }: { text: string; hint: string; current?: string | null },
  target: EditTarget,
): Promise<void> {
  const tapped = ctx.callbackQuery?.message;
  if (!tapped) return;
  const prompt = new FormattedString(text);
  const [shown, options] = asMessage({
    body: current ? prompt.plain(`\n\n${ctx.t.prompts.current}\n`).code(current) : prompt,
  });
  const sent = await ctx.reply(shown, {
    ...options,
    reply_parameters: { message_id: tapped.message_id, allow_sending_without_reply: true },
    reply_markup: { force_reply: true, input_field_placeholder: hint },
  });
  await savePendingEdit(app, {
    chatId: tapped.chat.id,
    messageId: sent.message_id,
    personId: ctx.person.id,
    ...target,
  });
}
