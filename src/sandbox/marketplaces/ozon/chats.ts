import { type Context, Hono } from "hono";
import { z } from "zod";
import type { SandboxChat, SandboxMessage } from "../chats.ts";
import { photoResponse } from "../photos.ts";
import type { Account, Authorized, OzonShop } from "./account.ts";
import { guard } from "./gateway.ts";
import { utcTime } from "./listing.ts";
import { bodyOf, int64Number, int64String, refusal, success } from "./responses.ts";

const FIRST_ID = 3n * 10n ** 18n;
const IDS_A_MILLISECOND = 1_000_000n;
const WINDOW_MS = 48 * 3_600_000;

/** Ozon has no chats for disputes. */
const TYPES = {
  buyer: { schema: "BUYER_SELLER", examples: "Buyer_Seller" },
  support: { schema: "SELLER_SUPPORT", examples: "Seller_Support" },
  notification: { schema: "SELLER_API_NOTIFICATIONS", examples: "Seller_Notification" },
};
const USERS = { buyer: "Customer", cabinet: "Seller", api: "Seller", marketplace: "Support" };

const listBody = z.strictObject({
  filter: z
    .strictObject({ chat_status: z.literal("All").optional(), unread_only: z.boolean().default(false) })
    .prefault({}),
  limit: z.int().min(1).max(100),
  cursor: z.string().optional(),
});
const historyBody = z
  .strictObject({
    chat_id: z.string().min(1),
    direction: z.enum(["Backward", "Forward"]).default("Backward"),
    filter: z.strictObject({ message_ids: z.array(int64String) }).optional(),
    from_message_id: int64Number.transform(BigInt).optional(),
    limit: z.int().min(1).max(1000).default(50),
  })
  .refine((body) => body.direction === "Backward" || body.from_message_id, "Forward needs from_message_id");
const sendBody = z.strictObject({ chat_id: z.string().min(1), text: z.string().min(1).max(1000) });

const ids = new WeakMap<SandboxMessage, bigint>();

/** Ids always rise within a chat. Where they rise with time, they do so also for messages that a test has backdated. */
function idOf({ messageIds }: Account["settings"], chat: SandboxChat, message: SandboxMessage): bigint {
  // A chat's id is a random UUID.
  if (messageIds === "unordered")
    return FIRST_ID + (BigInt(`0x${chat.id.slice(0, 8)}`) << 24n) + BigInt(message.number);
  const known = ids.get(message);
  if (known) return known;
  let [latest, found] = [0, 0n];
  for (const one of chat.messages) {
    latest = Math.max(latest, one.createdAt.getTime());
    const id = ids.get(one) ?? FIRST_ID + BigInt(latest) * IDS_A_MILLISECOND + BigInt(one.number);
    latest = Number((id - FIRST_ID) / IDS_A_MILLISECOND);
    ids.set(one, id);
    if (one === message) found = id;
  }
  return found;
}

function findChat(shop: OzonShop, id: string): SandboxChat {
  const chat = shop.chats.find(id);
  if (!chat || chat.type === "dispute") throw refusal(404, "there is no such chat");
  return chat;
}

/** Writing in the cabinet reads the chat, and writing through the API does not. */
function unreadIn(shop: OzonShop, chat: SandboxChat): SandboxMessage[] {
  const answered = chat.messages.findLastIndex(({ from }) => from === "cabinet") + 1;
  return chat.messages
    .slice(Math.max(answered, shop.openedChats.get(chat.id) ?? 0))
    .filter(({ from }) => from !== "api");
}

function presentChat({ shop, settings }: Account, chat: SandboxChat) {
  const { chatFormat } = settings;
  const shown = (message?: SandboxMessage) => {
    const id = message ? idOf(settings, chat, message) : 0n;
    return chatFormat === "schema" ? id : `${id}`;
  };
  const status = chat.closed ? "Closed" : "Opened";
  const unread = unreadIn(shop, chat);
  return {
    chat: {
      chat_id: chat.id,
      chat_type: chat.type === "dispute" ? "UNSPECIFIED" : TYPES[chat.type][chatFormat],
      chat_status: chatFormat === "schema" ? status.toUpperCase() : status,
      created_at: utcTime(chat.messages[0]?.createdAt ?? new Date()),
    },
    first_unread_message_id: shown(unread[0]),
    last_message_id: shown(shop.chats.readable(chat).at(-1)),
    unread_count: unread.length,
  };
}

function presentMessage(c: Context, { shop, settings }: Account, chat: SandboxChat, message: SandboxMessage) {
  const id = idOf(settings, chat, message);
  const held = shop.heldImages.get(message);
  const images = Array.from({ length: held ? 0 : message.photos }, (_, shot) => {
    return `![](${new URL(`/v2/chat/file/${chat.id}/${message.number}-${shot}.jpg`, c.req.url)})`;
  });
  const escaped = message.from === "api" && settings.sentMarkdown === "escaped";
  const text = escaped ? message.text.replace(/[\\`*_[\]<>&#.!()-]/g, "\\$&") : message.text;
  const asExamples = settings.chatFormat === "examples";
  return {
    message_id: asExamples ? `${id}` : id,
    user: { id: "1", type: asExamples ? USERS[message.from].replace(/^C/, "\u0421") : USERS[message.from] },
    created_at: utcTime(message.createdAt),
    is_read: !unreadIn(shop, chat).includes(message),
    data: [text, ...images].filter(Boolean),
    is_image: message.photos > 0,
    moderate_image_status: message.photos > 0 ? (held ?? "SUCCESS") : undefined,
    context: { order_number: chat.orderId ?? "", sku: chat.productId ?? "" },
  };
}

const flagOf = ({ settings }: Account, flag: boolean) => (settings.chatFormat === "schema" ? flag : `${flag}`);

export function chatRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();
  const guarded = guard("chat");

  app.post("/v3/chat/list", guarded, async (c) => {
    const { account } = c.var;
    const { shop, settings } = account;
    const { filter, limit, cursor } = await bodyOf(c, listBody);
    const refused = Boolean(cursor) && shop.refusedCursors > 0;
    if (refused) shop.refusedCursors--;
    if (refused || (cursor && !/^-?\d+$/.test(cursor))) throw refusal(400, "Cursor value is incorrect");

    // The cursor holds a position, so that new messages and chats do not shift the pages.
    const latestFirst = settings.chatOrder === "latest_first";
    const positionOf = ({ messages }: SandboxChat) =>
      latestFirst ? -(messages.at(-1)?.number ?? 0) : (messages[0]?.number ?? 0);
    const start = cursor ? Number(cursor) : -Infinity;
    const rest = shop.chats
      .all()
      .filter((chat) => chat.type !== "dispute" && positionOf(chat) > start)
      .filter((chat) => !filter.unread_only || unreadIn(shop, chat).length > 0)
      .sort((a, b) => positionOf(a) - positionOf(b));
    const shown = rest.slice(0, limit);
    const last = shown.at(-1);
    return success(c, {
      chats: shown.map((chat) => presentChat(account, chat)),
      cursor: last ? `${positionOf(last)}` : "",
      has_next: flagOf(account, rest.length > limit),
    });
  });

  app.post("/v3/chat/history", guarded, async (c) => {
    const { account } = c.var;
    const { chat_id, direction, filter, from_message_id: from, limit } = await bodyOf(c, historyBody);
    const chat = findChat(account.shop, chat_id);
    const matching = account.shop.chats.readable(chat).filter((message) => {
      const id = idOf(account.settings, chat, message);
      const reached = from === undefined || (direction === "Forward" ? id >= from : id <= from);
      return reached && (filter?.message_ids.includes(`${id}`) ?? true);
    });
    if (direction === "Backward") matching.reverse();
    return success(c, {
      messages: matching.slice(0, limit).map((message) => presentMessage(c, account, chat, message)),
      has_next: flagOf(account, matching.length > limit),
    });
  });

  app.post("/v1/chat/send/message", guarded, async (c) => {
    const { shop, settings } = c.var.account;
    const { chat_id, text } = await bodyOf(c, sendBody);
    const chat = findChat(shop, chat_id);
    if (chat.closed) throw refusal(400, "the chat is closed");
    const asked = chat.messages.findLast(({ from }) => from === "buyer")?.createdAt.getTime() ?? 0;
    if (chat.type === "buyer" && Date.now() - asked > WINDOW_MS) {
      throw refusal(settings.closedWindowStatus, "the message was not sent: access period has expired");
    }
    shop.chats.send(chat, text, { dropped: c.var.fault === "false_success" });
    return success(c, { result: "success" });
  });

  app.get("/v2/chat/file/:chat/:name", guard("chat", "/v2/chat/file"), (c) => {
    const chat = findChat(c.var.account.shop, c.req.param("chat"));
    const [number, shot = 0] = c.req.param("name").split(/[-.]/).map(Number);
    const message = chat.messages.find((one) => one.number === number);
    if (!message || !(shot < message.photos)) throw refusal(404, "there is no such file");
    const file = c.var.account.shop.chatFiles.get(message);
    return file ? new Response(file) : photoResponse(chat.productId ?? chat.id, shot);
  });

  return app;
}
