import { FormattedString } from "@grammyjs/parse-mode";
import type { CaseAct, ItemAct, Refusal } from "../app/act.ts";
import type { Backend } from "../app/app.ts";
import { OUTDATED } from "../app/seen.ts";
import { shorten } from "../domain/text/shorten.ts";
import { refusalText } from "../wording/messages.ts";
import type { TypedInput } from "./actions.ts";
import type { BotContext } from "./context.ts";
import { asMessage, isUnchanged, type Screen, sendFiles } from "./screen.ts";
import { dropInputRequests, saveInputRequest } from "./store/input-requests.ts";

const LONGEST_TOAST = 200;
const answered = new WeakSet<BotContext>();
const askedForInput = new WeakSet<BotContext>();

/** Whether the handler of this update has asked the person to type something. */
export const hasAskedForInput = (ctx: BotContext) => askedForInput.has(ctx);

/** A refusal must be dismissed, and a confirmation fades by itself. Only a tap's first answer counts. */
export async function answerTap(ctx: BotContext, refusal?: string, done?: string): Promise<void> {
  if (!ctx.callbackQuery || answered.has(ctx)) return;
  answered.add(ctx);
  const text = refusal ?? done;
  // A query expires within seconds, and the decision stands whether or not the toast is shown.
  await ctx
    .answerCallbackQuery({ text: text && shorten(text, LONGEST_TOAST), show_alert: refusal !== undefined })
    .catch(() => {});
}

/** Says no: over a tapped button, or else in a message. */
export async function refuse(ctx: BotContext, why = ctx.t.refusals.no_access): Promise<void> {
  await (ctx.callbackQuery ? answerTap(ctx, why) : ctx.reply(why));
}

/** Says so if the tapped screen was out of date. The caller then draws it as things stand. */
export async function warnIfOutdated(ctx: BotContext, outcome: unknown): Promise<void> {
  if (outcome === OUTDATED) await answerTap(ctx, ctx.t.refusals.changed);
}

/** Turns a typed answer down, and keeps the question open if another text could do. */
export async function refuseTyped(
  ctx: BotContext,
  refusal: Refusal,
  why = refusalText(ctx.t, refusal),
): Promise<"again" | undefined> {
  await refuse(ctx, why);
  return ["length", "marker", "fault", "unchanged", "taken"].includes(refusal.refused) ? "again" : undefined;
}

/** Sends a screen as a new message. */
export async function say(ctx: BotContext, screen: Screen): Promise<void> {
  await answerTap(ctx);
  await sendFiles(ctx.api, ctx.chatId ?? ctx.privateChatId, screen);
  await ctx.reply(...asMessage(screen));
}

/** Turns the tapped message into this screen. After a command or typed text, it is a new message. */
export async function show(ctx: BotContext, screen: Screen): Promise<void> {
  if (!ctx.callbackQuery) return say(ctx, screen);
  await answerTap(ctx);
  await sendFiles(ctx.api, ctx.chatId ?? ctx.privateChatId, screen);
  try {
    await ctx.editMessageText(...asMessage(screen));
  } catch (error) {
    if (!isUnchanged(error)) await say(ctx, { ...screen, files: [] });
  }
}

interface Wording {
  text: string;
  /** The placeholder of the reply field, of at most 64 characters. */
  hint: string;
  /** Shown for copying. */
  current?: string | null;
  /** The heading above `current`, for when that text is not the current value. */
  currentTitle?: string;
  /** The draft that the answer will change. */
  draft?: ItemAct;
}

/** Opens the reply field, and stores what the typed text will be for, so that it outlives a restart. */
export async function ask<Subject>(
  app: Backend,
  ctx: BotContext,
  question: TypedInput<Subject>,
  subject: NoInfer<Subject>,
  { text, hint, current, currentTitle = ctx.t.inputRequests.current, draft }: Wording,
): Promise<void> {
  await answerTap(ctx);
  const tapped = ctx.callbackQuery?.message;
  const request = new FormattedString(text);
  const [shown, options] = asMessage({
    body: current ? request.plain(`\n\n${currentTitle}\n`).code(current) : request,
  });
  const sent = await ctx.reply(shown, {
    ...options,
    reply_parameters: tapped && { message_id: tapped.message_id, allow_sending_without_reply: true },
    reply_markup: { force_reply: true, input_field_placeholder: hint },
  });
  const asked = { chatId: sent.chat.id, messageId: sent.message_id, personId: ctx.member.id };
  await saveInputRequest(app, { ...asked, ...draft, purpose: question.name, subject });
  askedForInput.add(ctx);
}

/** Sends a new message that takes a typed answer about a case, as well as its buttons. */
export async function sayAsking<Subject>(
  app: Backend,
  ctx: BotContext,
  screen: Screen,
  question: TypedInput<Subject>,
  subject: NoInfer<Subject>,
  about: CaseAct,
): Promise<void> {
  await answerTap(ctx);
  const sent = await ctx.reply(...asMessage(screen));
  const asked = { chatId: sent.chat.id, messageId: sent.message_id, personId: ctx.member.id };
  await saveInputRequest(app, { ...asked, ...about, purpose: question.name, subject });
  askedForInput.add(ctx);
}

/** Shows a screen that takes a typed answer as well as its buttons. It is the input request, and holds `subject`. */
export async function showAsking<Subject>(
  app: Backend,
  ctx: BotContext,
  screen: Screen,
  question: TypedInput<Subject>,
  subject: NoInfer<Subject>,
): Promise<void> {
  await answerTap(ctx);
  const tapped = ctx.callbackQuery?.message?.message_id;
  const edited = tapped && (await ctx.editMessageText(...asMessage(screen)).then(() => true, isUnchanged));
  const messageId = edited ? tapped : (await ctx.reply(...asMessage(screen))).message_id;
  const asked = { chatId: ctx.chatId ?? ctx.privateChatId, messageId, personId: ctx.member.id };
  await dropInputRequests(app, asked.chatId, asked.personId, messageId);
  await saveInputRequest(app, { ...asked, purpose: question.name, subject });
  askedForInput.add(ctx);
}

/** For an answer that belongs in the person's private chat. In a group, the tap's toast says where to look. */
export async function goPrivate(ctx: BotContext): Promise<{ chatId: number; topicId: number }> {
  await answerTap(ctx, undefined, ctx.chat?.type === "private" ? undefined : ctx.t.done.sentPrivately);
  return { chatId: ctx.privateChatId, topicId: 0 };
}
