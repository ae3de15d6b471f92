import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { ApiError, badRequest } from "./api-error.ts";
import { type Chat, type Message, unixNow } from "./chat.ts";
import { acceptText, entitySchema, type FormattedText } from "./entities.ts";
import { inputFile, type StoredFile } from "./files.ts";
import { parseHtml } from "./html.ts";
import { editMarkup, sendMarkup } from "./markup.ts";
import { type Menu, type MenuAddress, menuAddress, menuCommands } from "./menus.ts";
import { Upload } from "./multipart.ts";
import { pollRequest } from "./updates.ts";
import { webhookRequest } from "./webhook.ts";
import type { World } from "./world.ts";

const DELETE_WINDOW_SECONDS = 48 * 3600;

const inChat = z.object({ chat_id: z.union([z.int(), z.string()]) });
const atMessage = inChat.extend({ message_id: z.int() });
const withText = z.object({
  text: z.string().default(""),
  entities: z.array(entitySchema).default([]),
  parse_mode: z.literal("HTML", "only HTML is emulated").optional(),
});
const withCaption = z.object({
  caption: withText.shape.text,
  caption_entities: withText.shape.entities,
  parse_mode: withText.shape.parse_mode,
});
const delivery = inChat.extend({
  message_thread_id: z.int().optional(),
  disable_notification: z.boolean().optional(),
  reply_parameters: z.object({ message_id: z.int(), allow_sending_without_reply: z.boolean().optional() }).optional(),
});
const sendRequest = delivery.extend({ reply_markup: sendMarkup.optional() });
const sendFileRequest = sendRequest.extend(withCaption.shape);

const album = z
  .array(withCaption.extend({ type: z.enum(["photo", "document"]), media: inputFile }))
  .min(2, "too few messages to send as an album")
  .max(10, "too many messages to send as an album")
  .refine((items) => new Set(items.map(({ type }) => type)).size < 2, "document can't be mixed with other media types");

function hasLoneSurrogate(value: unknown): boolean {
  if (value instanceof Upload) return false;
  if (typeof value === "string") return /\p{Surrogate}/u.test(value);
  return typeof value === "object" && value !== null && Object.values(value).some(hasLoneSurrogate);
}

type Method = (world: World, payload: unknown, hungUp: AbortSignal) => unknown;

function method<T>(schema: z.ZodType<T>, run: (world: World, request: T, hungUp: AbortSignal) => unknown): Method {
  return (world, payload, hungUp) => {
    if (hasLoneSurrogate(payload)) throw badRequest("strings must be encoded in UTF-8");
    const request = schema.safeParse(payload);
    if (request.success) return run(world, request.data, hungUp);
    throw badRequest(request.error.issues.map(({ path, message }) => `${message} (${path.join(".")})`).join("; "));
  };
}

function writableChat(world: World, { chat_id }: z.output<typeof inChat>): Chat {
  const chat = world.chats.get(Number(chat_id));
  if (!chat) throw badRequest("chat not found");
  if (chat.migratedTo) {
    const parameters = { migrate_to_chat_id: chat.migratedTo };
    throw new ApiError(400, "Bad Request: group chat was upgraded to a supergroup chat", parameters);
  }
  if (chat.access === "blocked" && chat.info.type !== "private") {
    throw new ApiError(403, `Forbidden: bot was kicked from the ${chat.info.type} chat`);
  }
  if (chat.access === "blocked") throw new ApiError(403, "Forbidden: bot was blocked by the user");
  if (chat.access === "not_started") throw new ApiError(403, "Forbidden: bot can't initiate conversation with a user");
  return chat;
}

function readText({ text, entities, parse_mode }: z.output<typeof withText>): FormattedText {
  return acceptText(parse_mode ? parseHtml(text) : { text, entities });
}

function readCaption({ caption, caption_entities, parse_mode }: z.output<typeof withCaption>): FormattedText {
  return acceptText(parse_mode ? parseHtml(caption) : { text: caption, entities: caption_entities }, "caption");
}

type Content = Pick<Message, "text" | "entities" | "file">;

/** Several contents make an album. */
function send(world: World, request: z.output<typeof sendRequest>, contents: Content[]): object[] {
  const { reply_markup: markup, reply_parameters: reply, message_thread_id: threadId } = request;
  const chat = writableChat(world, request);
  if (threadId !== undefined && !chat.topics.has(threadId)) throw badRequest("message thread not found");
  const repliedTo = reply && chat.messages.get(reply.message_id);
  if (reply && !repliedTo && !reply.allow_sending_without_reply) throw badRequest("message to be replied not found");
  world.flood?.spend(chat, contents.length);
  const shared = {
    from: world.bot,
    keyboard: markup?.inline_keyboard ?? [],
    forceReply: markup?.force_reply
      ? { placeholder: markup.input_field_placeholder, onKeyboard: markup.inline_keyboard !== undefined }
      : undefined,
    replyTo: repliedTo?.id,
    threadId: threadId ?? repliedTo?.threadId,
    silent: request.disable_notification,
    albumId: contents.length > 1 ? randomUUID() : undefined,
  };
  return contents.map((content) => chat.present(chat.post({ ...content, ...shared })));
}

function sendFile(world: World, request: z.output<typeof sendFileRequest>, file: StoredFile): object | undefined {
  return send(world, request, [{ ...readCaption(request), file }])[0];
}

function setMenu({ chats, menus }: World, address: MenuAddress, commands: Menu): true {
  if ("chat_id" in address.scope) {
    const chat = chats.get(Number(address.scope.chat_id));
    if (!chat || chat.access === "not_started") throw badRequest("chat not found");
    if (chat.info.type === "private" && address.scope.type !== "chat") {
      throw badRequest("can't use specified scope in private chats");
    }
  }
  menus.set(address, commands);
  return true;
}

const editRequest = atMessage.extend({ reply_markup: editMarkup.optional() });

function edit(
  world: World,
  request: z.output<typeof editRequest>,
  content?: FormattedText,
  part?: "text" | "caption",
): object {
  const chat = writableChat(world, request);
  const message = chat.messages.get(request.message_id);
  if (!message) throw badRequest("message to edit not found");
  // Only a message with no markup or an inline keyboard can be edited, which rules out a plain ForceReply.
  if (message.from !== world.bot || message.forceReply?.onKeyboard === false) {
    throw badRequest("message can't be edited");
  }
  if (part && part !== (message.file ? "caption" : "text")) {
    throw badRequest(`there is no ${part} in the message to edit`);
  }

  const current = { text: message.text, entities: message.entities, keyboard: message.keyboard };
  const next = { ...current, ...content, keyboard: request.reply_markup?.inline_keyboard ?? [] };
  world.flood?.spend(chat);
  if (isDeepStrictEqual(current, next)) throw badRequest("message is not modified");
  Object.assign(message, next, { edits: message.edits + 1, editDate: unixNow() } satisfies Partial<Message>);
  return chat.present(message);
}

const METHODS: Record<string, Method> = {
  getMe: ({ bot }) => ({
    ...bot,
    can_join_groups: true,
    can_read_all_group_messages: false,
    supports_inline_queries: false,
  }),

  getUpdates: method(pollRequest, ({ updates, webhook }, request, hungUp) => {
    if (webhook.active) throw new ApiError(409, "Conflict: can't use getUpdates method while webhook is active");
    return updates.poll(request, hungUp);
  }),

  setWebhook: method(webhookRequest, ({ updates, webhook }, request) => {
    if (request.drop_pending_updates) updates.clear();
    webhook.set(request);
    return true;
  }),

  getWebhookInfo: ({ webhook }) => webhook.info(),

  deleteWebhook: method(z.object({ drop_pending_updates: z.boolean().optional() }), ({ updates, webhook }, request) => {
    if (request.drop_pending_updates) updates.clear();
    webhook.delete();
    return true;
  }),

  sendMessage: method(
    sendRequest.extend(withText.shape),
    (world, request) => send(world, request, [readText(request)])[0],
  ),

  sendPhoto: method(sendFileRequest.extend({ photo: inputFile }), (world, request) =>
    sendFile(world, request, world.files.accept("photo", request.photo)),
  ),

  sendDocument: method(sendFileRequest.extend({ document: inputFile }), (world, request) =>
    sendFile(world, request, world.files.accept("document", request.document)),
  ),

  sendMediaGroup: method(delivery.extend({ media: album }), (world, request) =>
    send(
      world,
      request,
      request.media.map((item) => ({ ...readCaption(item), file: world.files.accept(item.type, item.media) })),
    ),
  ),

  getFile: method(z.object({ file_id: z.string() }), ({ files }, request) => files.link(request.file_id)),

  editMessageText: method(editRequest.extend(withText.shape), (world, request) =>
    edit(world, request, readText(request), "text"),
  ),

  editMessageCaption: method(editRequest.extend(withCaption.shape), (world, request) =>
    edit(world, request, readCaption(request), "caption"),
  ),

  editMessageReplyMarkup: method(editRequest, (world, request) => edit(world, request)),

  deleteMessage: method(atMessage, (world, request) => {
    const { messages, info, botIsAdmin } = writableChat(world, request);
    const message = messages.get(request.message_id);
    if (!message) throw badRequest("message to delete not found");
    const allowed = message.from === world.bot || info.type === "private" || botIsAdmin;
    if (!allowed || unixNow() - message.date > DELETE_WINDOW_SECONDS) throw badRequest("message can't be deleted");
    return messages.delete(message.id);
  }),

  answerCallbackQuery: method(
    z.object({
      callback_query_id: z.string(),
      text: z.string().max(200, "MESSAGE_TOO_LONG").optional(),
      show_alert: z.boolean().default(false),
    }),
    ({ taps }, request) => {
      taps.answer(request.callback_query_id, { text: request.text, showAlert: request.show_alert });
      return true;
    },
  ),

  setMyCommands: method(menuAddress.extend({ commands: menuCommands }), (world, request) =>
    setMenu(world, request, request.commands),
  ),

  deleteMyCommands: method(menuAddress, (world, request) => setMenu(world, request, [])),

  getMyCommands: method(menuAddress, ({ menus }, request) => menus.get(request)),

  sendChatAction: method(
    inChat.extend({ action: z.enum(["typing", "upload_photo", "upload_document"]) }),
    (world, request) => {
      writableChat(world, request);
      return true;
    },
  ),
};

export async function callMethod(world: World, name: string, payload: unknown, hungUp: AbortSignal): Promise<unknown> {
  const run = Object.hasOwn(METHODS, name) ? METHODS[name] : undefined;
  if (!run) throw new ApiError(404, "Not Found");
  return run(world, payload, hungUp);
}
