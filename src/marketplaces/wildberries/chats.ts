import { once } from "es-toolkit";
import { z } from "zod";
import type { Attachment } from "../../domain/cases/case.ts";
import { DAY_MS } from "../../domain/days.ts";
import type { ChatPage, ChatPoll, Chats, Download, ThreadRef, ThreadUpdate } from "../cases.ts";
import { readableRows } from "../fields.ts";
import { digestOf } from "../http.ts";
import { MarketplaceError, type SendResult } from "../marketplace.ts";
import { idAt, readRows } from "../unreadable.ts";
import { type CaseApi, downloadLink, refusalOf } from "./cases.ts";
import { CHAT_HOST, ChatFeed, chatRate } from "./chat-feed.ts";
import { type ChatDetails, type ChatEvent, chatList, chatRow, eventRow, FILE_ID, messageTaken } from "./chat-rows.ts";
import { caseRefusal, requireCaseRight } from "./token.ts";

/** How soon an event shows is not documented, so the feed's latest stretch is read again by every poll. */
const LATE_MS = 15 * 60_000;
/** An unreadable event is tried again for this long. Waiting for ever would make each poll longer than the last. */
const UNREADABLE_MS = DAY_MS;
/** The feed is the only history, so a first poll starts this long before the oldest thread that it wants. */
const HISTORY_MS = 7 * DAY_MS;
const HISTORY_MESSAGES = 100;
const STALE_SIGN_SECONDS = 30 * 24 * 3600;

const cursorSchema = z
  .object({
    /** No event is expected to show up before this place any more. It never moves back. */
    settled: z.int().nullable(),
    /** Where a poll that was cut short goes on. */
    resume: z.int().nullish(),
  })
  .catch({ settled: null });

function addEvent(threads: Map<string, ThreadUpdate>, { chatId, details, message }: ChatEvent): ThreadUpdate {
  const thread = threads.get(chatId) ?? { externalId: chatId, type: "buyer", messages: [] };
  threads.set(chatId, Object.assign(thread, details));
  if (message && !thread.messages.some(({ externalId }) => externalId === message.externalId)) {
    thread.messages.push(message);
    thread.messages.sort((a, b) => +a.sentAt - +b.sentAt);
  }
  return thread;
}

export class WildberriesChats implements Chats {
  readonly minPollSeconds = 0;
  private readonly feed: ChatFeed;

  constructor(private readonly api: CaseApi) {
    this.feed = new ChatFeed(api);
  }

  async *changes({ cursor, from, open, onUnreadable }: ChatPoll): AsyncIterable<ChatPage> {
    requireCaseRight(this.api.connection.token, "chats");
    const stored = cursorSchema.parse(cursor);
    let { settled } = stored;
    const place = stored.resume ?? settled;
    // Events may have shown up behind the place where a poll resumes, so only the next whole poll settles anything.
    const settles = place === settled;

    const wanted = new Set(open.map(({ externalId }) => externalId));
    const described = new Set(open.filter(({ address }) => address.replySign).map(({ externalId }) => externalId));
    // Threads are built from events, so a list that fails costs only details.
    const listed = once(() => this.list().catch(orNoChats));
    const unsent = new Map<string, ThreadUpdate>();
    const began = performance.now();
    let patience = LATE_MS;

    const start = place ?? Math.max(1, +from - HISTORY_MS);
    for await (const { rows, onwards, more } of this.feed.from(start, { chosen: place === null })) {
      const events = readRows(eventRow, rows, "eventID", onUnreadable);
      if (events.length < rows.length) patience = UNREADABLE_MS;

      const touched = new Set<ThreadUpdate>();
      for (const event of events) {
        const thread = addEvent(unsent, event);
        if (event.message && event.message.sentAt >= from) wanted.add(event.chatId);
        if (wanted.has(event.chatId)) touched.add(thread);
        // Older traffic is kept back, as the history of a thread that may yet turn out to be wanted.
        else thread.messages = thread.messages.slice(-HISTORY_MESSAGES);
      }

      const threads: ThreadUpdate[] = [];
      for (const thread of touched) {
        const { externalId, address, messages } = thread;
        if (messages.length === 0) continue;
        // Only a chat's first event has its signature and its order, and that event may be long past.
        const isBare = !address && !described.has(externalId) && messages.some(({ author }) => author === "buyer");
        threads.push({ ...(isBare ? (await listed()).get(externalId) : {}), ...thread });
        if (address || isBare) described.add(externalId);
        unsent.delete(externalId);
      }

      const horizon = +this.now() - (performance.now() - began) - patience;
      if (settles && onwards !== null && onwards <= horizon) settled = Math.max(settled ?? 0, onwards);
      yield { threads, cursor: more ? { settled, resume: onwards } : { settled }, partial: more };
    }
  }

  async look(threads: readonly ThreadRef[], cursor: unknown): Promise<ThreadUpdate[]> {
    requireCaseRight(this.api.connection.token, "chats");
    if (threads.length === 0) return [];
    const found = new Map<string, ThreadUpdate>(
      threads.map(({ externalId }) => [externalId, { externalId, type: "buyer", messages: [] }]),
    );
    const { settled } = cursorSchema.parse(cursor);
    const start = settled ?? Math.max(1, Math.min(...threads.map(({ last }) => +last.sentAt)) - LATE_MS);
    for await (const { rows } of this.feed.from(start, { chosen: settled === null })) {
      for (const row of rows) {
        const chatId = idAt(row, "chatID");
        // An event of no known chat could belong to any of them.
        if (chatId === undefined) return [];
        if (!found.has(chatId)) continue;
        const event = eventRow.safeParse(row).data;
        if (event) addEvent(found, event);
        else found.delete(chatId);
      }
    }
    return [...found.values()];
  }

  async reserveSend({ externalId, address }: ThreadRef): Promise<(text: string) => Promise<SendResult>> {
    const { client, connection } = this.api;
    const error = caseRefusal(connection.token, "chats", "write");
    if (error) return async () => ({ outcome: "not_sent", error });

    const stored = address.replySign;
    const staleKey = `stale-sign:${connection.accountId}:${digestOf(stored ?? "")}`;
    const reloads = !stored || (await connection.counters.get(staleKey)).count > 0;
    const replySign = reloads ? ((await this.list()).get(externalId)?.address?.replySign ?? stored) : stored;
    if (!replySign) return async () => ({ outcome: "refused", detail: "Wildberries не дал подпись этого чата" });

    const rate = chatRate("message");
    await client.turn(rate);
    return async (text) => {
      const body = new FormData();
      body.set("replySign", replySign);
      body.set("message", text);
      const url = this.api.url(CHAT_HOST, "/api/v1/seller/message");
      const result = await client.write({ rate, method: "POST", url, body }, (response) => {
        if (response.status >= 400) return refusalOf(response);
        const isTaken = messageTaken.safeParse(response.body).success;
        return isTaken ? { outcome: "accepted", postedId: null } : { outcome: "unknown" };
      });
      if (reloads || result.outcome !== "refused" || !/invalid signature/i.test(result.detail)) return result;
      // The next attempt takes the signature from the list. If that one is refused too, the refusal stands.
      await connection.counters.hold(staleKey, STALE_SIGN_SECONDS);
      return {
        outcome: "not_sent",
        error: new MarketplaceError("unavailable", "Wildberries refused a chat's signature"),
      };
    };
  }

  async download({ ref }: Attachment): Promise<Download> {
    const { client, connection } = this.api;
    if (!ref.startsWith(FILE_ID)) return downloadLink(ref, connection.origin);
    requireCaseRight(connection.token, "chats");
    const fileId = ref.slice(FILE_ID.length);
    // Dots alone would name another path.
    if (/^\.*$/.test(fileId)) return { missing: "refused" };
    const url = this.api.url(CHAT_HOST, `/api/v1/seller/download/${encodeURIComponent(fileId)}`);
    return client.download(chatRate("download"), url);
  }

  /** It has no paging, and has been seen empty while the feed had events. */
  private async list(): Promise<Map<string, ChatDetails>> {
    const url = this.api.url(CHAT_HOST, "/api/v1/seller/chats");
    const rows = await this.api.client.readAs(chatList, { rate: chatRate("list"), method: "GET", url });
    return new Map(readableRows(chatRow).parse(rows));
  }

  /** By Wildberries' clock, if this machine's runs ahead. */
  private now(): Date {
    return this.api.connection.clock?.capped(new Date()) ?? new Date();
  }
}

function orNoChats(error: unknown): Map<string, ChatDetails> {
  if (error instanceof MarketplaceError) return new Map();
  throw error;
}
