import { chunk } from "es-toolkit";
import { z } from "zod";
import { HOUR_MS } from "../../../domain/days.ts";
import type { ChatPage, ChatPoll, ThreadRef, ThreadUpdate } from "../../cases.ts";
import { readRows } from "../../unreadable.ts";
import type { Api } from "../api.ts";
import { type ChatRow, chatSchema, THREAD_TYPES } from "./chat-rows.ts";
import { Failures } from "./failures.ts";
import { CHATS } from "./methods.ts";
import { orderLines } from "./orders.ts";
import { readChat, readThread } from "./threads.ts";

/** The list has no filter by date, and this one leaves out every chat that is idle. */
const WAITING = { statuses: ["NEW", "WAITING_FOR_PARTNER"], types: Object.keys(THREAD_TYPES) };
const THREADS_A_PAGE = 20;
/** Reading one chat has a quota of 1,000 an hour, most of which is left for the reads around a send. */
const UNLISTED_A_POLL = 10;
/** A second message within one second may not move `updatedAt`, and our clock may run a minute ahead. */
const SETTLES_MS = 120_000;
/** How long a history that lacks the message which `updatedAt` tells of is read again. */
const LAGS_MS = HOUR_MS;

const markSchema = z.object({
  /** The chat's type, status and time when its history was read. */
  state: z.string(),
  lastId: z.string().optional(),
  /** Until the state changes, the history has nothing more to give. */
  settled: z.boolean(),
  listed: z.boolean(),
});

/** It has a mark for each chat that waits, at Market or here. `turn` picks the unlisted ones to look at next. */
const cursorSchema = z.object({ chats: z.record(z.string(), markSchema), turn: z.int().nonnegative() });

const stateOf = ({ type, status, updatedAt }: ChatRow) => `${type} ${status} ${+updatedAt}`;

/** One poll of a business's chats. */
export class ChatChanges {
  private readonly cursor: z.output<typeof cursorSchema>;
  private readonly open: Map<string, ThreadRef>;
  private readonly failures: Failures;
  private readonly news: { thread: ThreadUpdate; orderId?: string | null }[] = [];

  constructor(
    private readonly api: Api,
    private readonly poll: ChatPoll,
    private readonly now: () => Date,
  ) {
    this.cursor = cursorSchema.safeParse(poll.cursor).data ?? { chats: {}, turn: 0 };
    this.open = new Map(poll.open.map((thread) => [thread.externalId, thread]));
    this.failures = new Failures(poll.onUnreadable);
  }

  async *pages(): AsyncIterable<ChatPage> {
    try {
      for await (const { chat, listed } of this.chatsToRead()) {
        await this.failures.skipping(chat.chatId, () => this.read(chat, listed));
        if (this.news.length >= THREADS_A_PAGE) yield await this.page();
      }
    } catch (error) {
      // What was read before a quota ran out is kept.
      if (this.news.length > 0) yield await this.page();
      throw error;
    }
    yield await this.page();
    this.failures.throwOutage();
  }

  /** Those that have changed come first, so that a poll that is cut short still makes progress. */
  private async *chatsToRead(): AsyncIterable<{ chat: ChatRow; listed: boolean }> {
    const marks = this.cursor.chats;
    const wanted = new Set<string>();
    const unsettled: ChatRow[] = [];
    for await (const rows of this.api.pages(CHATS, WAITING)) {
      for (const chat of readRows(chatSchema, rows, "chatId", this.poll.onUnreadable)) {
        if (wanted.has(chat.chatId) || (chat.updatedAt < this.poll.from && !this.open.has(chat.chatId))) continue;
        wanted.add(chat.chatId);
        const mark = marks[chat.chatId];
        if (mark?.state !== stateOf(chat)) yield { chat, listed: true };
        else if (!mark.settled) unsettled.push(chat);
        else mark.listed = true;
      }
    }
    for (const id of Object.keys(marks)) if (!wanted.has(id) && !this.open.has(id)) delete marks[id];

    for (const id of this.dueOf([...this.open.keys()].filter((one) => !wanted.has(one)))) {
      const chat = await this.failures.skipping(id, () => readChat(this.api, id));
      const mark = marks[id] ?? { state: "", settled: false, listed: false };
      if (chat && (mark.state !== stateOf(chat) || !mark.settled)) yield { chat, listed: false };
      else if (chat || !this.failures.hadOutage) marks[id] = { ...mark, listed: false };
    }
    for (const chat of unsettled) yield { chat, listed: true };
  }

  /**
   * Of the open threads that the list lacks: all that have just left it, and in turn a few of those that stay open
   * outside it, as a dispute does while it waits for the arbiter.
   */
  private dueOf(unlisted: readonly string[]): string[] {
    const stays = (id: string) => this.cursor.chats[id]?.listed === false;
    const turns = chunk(unlisted.filter(stays).sort(), UNLISTED_A_POLL);
    this.cursor.turn = (this.cursor.turn + 1) % (turns.length || 1);
    return [...unlisted.filter((id) => !stays(id)), ...(turns[this.cursor.turn] ?? [])];
  }

  private async read(chat: ChatRow, listed: boolean): Promise<void> {
    const { chatId } = chat;
    const before = this.cursor.chats[chatId];
    const age = +this.now() - +chat.updatedAt;
    const storedId = this.open.get(chatId)?.last.externalId ?? before?.lastId;
    const read = await readThread(this.api, chat, storedId, this.poll.onUnreadable);
    if (!read) return;

    const { thread, whole } = read;
    const last = thread.messages.at(-1);
    const lags = !last || chat.updatedAt.getTime() - last.sentAt.getTime() >= 1000;
    const settled = whole && age > (lags ? LAGS_MS : SETTLES_MS);
    this.cursor.chats[chatId] = { state: stateOf(chat), lastId: last?.externalId, settled, listed };
    // A message that could not be read may be the buyer's, so the rest must not pass for an answered thread.
    if (!whole && thread.messages.findLast(({ author }) => author !== "marketplace")?.author !== "buyer") return;
    if (last || this.open.has(chatId)) this.news.push({ thread, orderId: chat.context.orderId });
  }

  private async page(): Promise<ChatPage> {
    const news = this.news.splice(0);
    const orders = await orderLines(
      this.api,
      news.flatMap(({ orderId }) => orderId ?? []),
    );
    const threads = news.map(({ thread, orderId: id }): ThreadUpdate => {
      // An order that could not be read this time must not replace the one that is stored.
      if (!id || (!orders.has(id) && this.open.has(thread.externalId))) return thread;
      const [line, another] = orders.get(id) ?? [];
      // Nothing tells which of several products the buyer writes about.
      if (!line || another) return { ...thread, order: { id } };
      const price = line.paid === null ? undefined : { amount: line.paid, currency: "RUB" };
      return { ...thread, productId: line.sku, order: { id, price } };
    });
    return { threads, cursor: structuredClone(this.cursor), partial: false };
  }
}
