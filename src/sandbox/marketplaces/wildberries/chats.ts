import { type Context, Hono } from "hono";
import { z } from "zod";
import { parseForm } from "../../connection.ts";
import type { SandboxChat, SandboxMessage } from "../chats.ts";
import { photoResponse } from "../photos.ts";
import type { Account, Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import { wholeNumber } from "./listing.ts";
import { chatError, check } from "./responses.ts";

const SENDERS = {
  buyer: { sender: "client", source: "rusite" },
  cabinet: { sender: "seller", source: "seller-portal" },
  api: { sender: "seller", source: "seller-public-api" },
  marketplace: { sender: "wb" },
};

const eventsQuery = z.object({ next: wholeNumber().optional() });
const messageForm = z.strictObject({ replySign: z.string().max(255), message: z.string().min(1).max(1000) });

const isShown = (chat: SandboxChat) => chat.type === "buyer";

const signOf = ({ settings }: Account, chat: SandboxChat) =>
  `${chat.id}:${settings.signsExpire ? chat.messages.length : 0}`;

function goodCardOf({ productId, orderId }: SandboxChat) {
  return productId || orderId ? { nmID: Number(productId ?? 0), rid: orderId ?? "", size: "0" } : undefined;
}

/** Each message's place in the feed. One that a test dates back still comes after those that were written before it. */
function placesOf({ shop, settings, feedPlaces }: Account): number[] {
  for (const { message } of shop.chats.log.slice(feedPlaces.length)) {
    const earliest = (feedPlaces.at(-1) ?? 0) + (settings.eventsShareTimes ? 0 : 1);
    feedPlaces.push(Math.max(earliest, +message.createdAt));
  }
  return feedPlaces;
}

function eventOf(account: Account, chat: SandboxChat, message: SandboxMessage) {
  const isNewChat = chat.messages[0] === message;
  const images = Array.from({ length: message.photos }, (_, index) => ({
    date: message.createdAt.toISOString(),
    downloadID: `${message.number}-${index}`,
    url: `https://chat-files.invalid/${message.number}/${index}.png`,
  }));
  const goodCard = isNewChat ? goodCardOf(chat) : undefined;
  return {
    chatID: chat.id,
    eventID: `00000000-0000-4000-8000-${`${message.number}`.padStart(12, "0")}`,
    eventType: "message",
    ...(isNewChat && { isNewChat, replySign: `${chat.id}:${account.settings.signsExpire ? 1 : 0}` }),
    message: {
      text: message.from === "api" ? message.text.replaceAll("\n", "\r\n") : message.text,
      ...((goodCard || images.length > 0) && { attachments: { goodCard, images } }),
    },
    ...SENDERS[message.from],
    addTimestamp: +message.createdAt,
    addTime: message.createdAt.toISOString(),
    ...(message.from === "buyer" && { clientName: chat.buyerName }),
  };
}

function events(c: Context<Authorized>) {
  const { account } = c.var;
  const { shop, settings } = account;
  const query = check(eventsQuery, c.req.query());
  if (!query.ok) return chatError(c, 400, query.reason);
  const places = placesOf(account);
  let { next = 0 } = query.value;
  if (settings.chosenStart !== "works" && next > 0 && !places.includes(next)) {
    if (settings.chosenStart === "refused") return chatError(c, 400, 'Invalid value for "next"');
    next = 0;
  }

  const first = places.findLastIndex((place) => (settings.nextIsInclusive ? place < next : place <= next)) + 1;
  const page = [];
  let end = 0;
  for (const [offset, { chat, message }] of shop.chats.log.slice(first).entries()) {
    if (page.length === settings.eventsPage) break;
    if (!isShown(chat) || !shop.chats.readable(chat).includes(message)) continue;
    page.push(eventOf(account, chat, message));
    end = places[first + offset] ?? end;
  }
  const times = { oldestEventTime: page[0]?.addTime, newestEventTime: page.at(-1)?.addTime };
  return c.json({ result: { next: end, ...times, totalEvents: page.length, events: page }, errors: null });
}

export function chatRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();

  app.get("/api/v1/seller/events", guard("read", "chatEvents", "chats"), events);

  app.get("/api/v1/seller/chats", guard("read", "chatList", "chats"), (c) => {
    const { account } = c.var;
    const { chats } = account.shop;
    const result = (account.settings.chatList === "empty" ? [] : chats.all().filter(isShown)).map((chat) => {
      const last = chats.readable(chat).at(-1);
      return {
        chatID: chat.id,
        replySign: signOf(account, chat),
        clientName: chat.buyerName,
        goodCard: goodCardOf(chat),
        lastMessage: last && { text: last.text, addTimestamp: +last.createdAt },
      };
    });
    return c.json({ result, errors: null });
  });

  app.post("/api/v1/seller/message", guard("write", "chatMessage", "chats"), async (c) => {
    const { account } = c.var;
    const form = check(messageForm, await parseForm(c));
    if (!form.ok) return chatError(c, 400, form.reason);
    const { replySign, message } = form.value;
    const chat = account.shop.chats.find(replySign.slice(0, replySign.lastIndexOf(":")));
    if (!chat || !isShown(chat) || replySign !== signOf(account, chat)) return chatError(c, 400, "Invalid signature");
    if (chat.closed) return chatError(c, 400, "The chat takes no more messages");
    account.shop.chats.send(chat, message.replaceAll("\r\n", "\n"), { dropped: c.var.fault === "false_success" });
    return c.json({ result: { addTime: Date.now(), chatID: chat.id, sign: signOf(account, chat) }, errors: [] });
  });

  app.get("/api/v1/seller/download/:id", guard("read", "chatFile", "chats"), (c) => {
    const { shop, settings } = c.var.account;
    const [number = 0, shot = Number.NaN] = c.req.param("id").split("-").map(Number);
    const { chat, message } = shop.chats.log[number - 1] ?? {};
    if (!chat || !message || !(shot < message.photos)) return chatError(c, 400, "Invalid id");
    if (settings.chatFiles === "in_moderation") return c.json({ moderationState: "pending", retrySeconds: 30 }, 202);
    if (settings.chatFiles === "refused") return chatError(c, 451, "The file did not pass moderation");
    return photoResponse(chat.productId ?? chat.id, shot);
  });

  return app;
}
