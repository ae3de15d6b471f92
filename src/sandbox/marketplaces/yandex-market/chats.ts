import { type Context, Hono } from "hono";
import { z } from "zod";
import type { SandboxChat, SandboxMessage } from "../chats.ts";
import { MALFORMED_TIME } from "../items.ts";
import { photoResponse } from "../photos.ts";
import type { Account, Authorized } from "./account.ts";
import { guard } from "./gateway.ts";
import { moscowTime, page } from "./listing.ts";
import { campaignOf, idOf, orderIdOf } from "./orders.ts";
import { hourly } from "./quotas.ts";
import { check, checkBody, failure, int64, int64Text, refuse, setOf, success } from "./responses.ts";

const PATH = "/v2/businesses/:businessId";
const STATUSES = [
  "NEW",
  "WAITING_FOR_CUSTOMER",
  "WAITING_FOR_PARTNER",
  "WAITING_FOR_ARBITER",
  "WAITING_FOR_MARKET",
  "FINISHED",
] as const;
/** The API shows no other chats. */
const TYPES: Partial<Record<SandboxChat["type"], "CHAT" | "ARBITRAGE">> = { buyer: "CHAT", dispute: "ARBITRAGE" };
const SENDERS = { buyer: "CUSTOMER", cabinet: "PARTNER", api: "PARTNER", marketplace: "MARKET" };

const listBody = z.strictObject({
  statuses: setOf(z.enum(STATUSES), 6),
  types: setOf(z.enum(["CHAT", "ARBITRAGE"]), 2),
});
const historyBody = z.strictObject({ messageIdFrom: int64.optional() });
const messageBody = z.strictObject({ message: z.string().min(1).max(4096) });

function statusOf({ shop }: Account, chat: SandboxChat): (typeof STATUSES)[number] {
  if (chat.closed) return "FINISHED";
  const escalated = shop.escalatedChats.get(chat);
  if (escalated) return escalated;
  const messages = shop.chats.readable(chat);
  if (messages.findLast(({ from }) => from !== "marketplace")?.from !== "buyer") return "WAITING_FOR_CUSTOMER";
  return messages.length === 1 ? "NEW" : "WAITING_FOR_PARTNER";
}

function contextOf(account: Account, { orderId, buyerName }: SandboxChat) {
  const customer = buyerName ? { name: buyerName } : undefined;
  if (!orderId) return { type: "DIRECT", customer };
  return { type: "ORDER", customer, campaignId: campaignOf(account, orderId), orderId: BigInt(orderIdOf(orderId)) };
}

function present(account: Account, chat: SandboxChat) {
  const messages = account.shop.chats.readable(chat);
  const timeOf = (index: number) => moscowTime(messages.at(index)?.createdAt ?? new Date(0));
  return {
    chatId: BigInt(chat.id),
    context: contextOf(account, chat),
    type: TYPES[chat.type],
    status: statusOf(account, chat),
    createdAt: timeOf(0),
    updatedAt: account.shop.malformed.has(chat.id) ? MALFORMED_TIME : timeOf(-1),
  };
}

function presentMessage(
  c: Context<Authorized>,
  chat: SandboxChat,
  { number, from, text, photos, createdAt }: SandboxMessage,
) {
  const { account } = c.var;
  const messageId = idOf(account, number);
  const payload = Array.from({ length: photos }, (_, index) => ({
    name: `IMG_${index + 1}.png`,
    url: new URL(`/chat-files/${account.shop.businessId}/${chat.id}/${index}?of=${messageId}`, c.req.url).href,
    size: 1024,
  }));
  return {
    messageId,
    createdAt: account.shop.malformed.has(`${messageId}`) ? MALFORMED_TIME : moscowTime(createdAt),
    sender: SENDERS[from],
    ...(photos > 0 ? { message: text || undefined, payload } : { message: text }),
  };
}

function chatIn(c: Context<Authorized>): SandboxChat {
  const chat = c.var.account.shop.chats.find(check(z.object({ chatId: int64Text }), c.req.query()).chatId);
  return chat && TYPES[chat.type] ? chat : refuse(404, "there is no such chat");
}

export function chatRoutes(): Hono<Authorized> {
  const app = new Hono<Authorized>();

  app.post(`${PATH}/chats`, guard("read", "chats", hourly(5000)), async (c) => {
    const { account } = c.var;
    const { statuses, types } = await checkBody(c, listBody);
    const matching = account.shop.chats.all().filter((chat) => {
      const type = TYPES[chat.type];
      return type && (types?.includes(type) ?? true) && (statuses?.includes(statusOf(account, chat)) ?? true);
    });
    const { rows, paging } = page(c, matching, { usual: 10, max: 20 });
    return success({ chats: rows.map((chat) => present(account, chat)), paging });
  });

  app.get(`${PATH}/chat`, guard("read", "chats", hourly(1000)), (c) => success(present(c.var.account, chatIn(c))));

  app.post(`${PATH}/chats/history`, guard("read", "chats", hourly(10_000)), async (c) => {
    const { account } = c.var;
    const { historyOrder, historyFrom } = account.settings;
    const chat = chatIn(c);
    const { messageIdFrom = "0" } = await checkBody(c, historyBody);
    const firstId = BigInt(messageIdFrom) + (historyFrom === "exclusive" ? 1n : 0n);
    const matching = account.shop.chats
      .readable(chat)
      .filter(({ number }) => idOf(account, number) >= firstId)
      .map((message) => ({ id: `${message.number}`, message }));
    const { rows, paging } = page(c, matching, { newestFirst: historyOrder === "newest_first", usual: 50, max: 100 });
    const messages = rows.map(({ message }) => presentMessage(c, chat, message));
    return success({ context: contextOf(account, chat), messages, paging });
  });

  app.post(`${PATH}/chats/message`, guard("write", "chats", hourly(1000)), async (c) => {
    const chat = chatIn(c);
    const { message } = await checkBody(c, messageBody);
    if (chat.closed) refuse(400, "the chat is finished");
    c.var.account.shop.chats.send(chat, message, { dropped: c.var.fault === "false_success" });
    return success();
  });

  return app;
}

/** Market doesn't document where its links lead, so this path is in no OpenAPI document. */
export function attachmentRoutes(accounts: readonly Account[]): Hono {
  return new Hono().get("/chat-files/:businessId/:chatId/:shot{[0-9]+}", (c) => {
    const account = accounts.find(({ shop }) => shop.businessId === c.req.param("businessId"));
    const chat = account?.shop.chats.find(c.req.param("chatId"));
    if (!account || !chat) return failure(404, "there is no such file");
    const hasKey = account.shop.tokenStatus(c.req.header("api-key") ?? "") === "active";
    if (!hasKey && account.settings.attachmentLinks === "keyed") return failure(401, "the file needs the key");
    return photoResponse(chat.productId ?? "", Number(c.req.param("shot")));
  });
}
