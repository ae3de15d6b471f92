import { chunk, sortBy } from "es-toolkit";
import type { ChatPage, ChatPoll, ThreadRef, ThreadUpdate } from "../../cases.ts";
import { MarketplaceError } from "../../marketplace.ts";
import { readRows } from "../../unreadable.ts";
import type { OzonApi } from "../api.ts";
import { hasNext, PAGE } from "../lists.ts";
import { errorMessage } from "../problems.ts";
import { type History, readHistory } from "./history.ts";
import { Progress } from "./progress.ts";
import { CHAT_PATHS, chatSchema, type ListedChat, listSchema, messageId } from "./schemas.ts";

/** One poll leaves a list after so many pages, or after the page on which it has read so many chats. */
const MOST_PAGES = 30;
const MOST_CHATS = 300;
/** How many unchecked chats a poll reads, and how many of each one's latest messages tell whether it waits. */
const MOST_UNCHECKED = 300;
const FEW_MESSAGES = 10;
/** How many waiting threads a poll reads by themselves, of those that its pages did not show. */
const MOST_UNLISTED = 50;
/** A history that still lacks the list's last message after this long is taken never to show it. */
const LAG_MS = 15 * 60_000;

type List = "all" | "unread";

export const lastIdOf = ({ last }: ThreadRef) => messageId.safeParse(last.externalId).data ?? 0n;

const lastSpeaker = ({ messages }: ThreadUpdate) => messages.findLast(({ author }) => author !== "marketplace")?.author;

/**
 * One poll. `unread_only` misses a chat that somebody has opened in the cabinet, so the whole list is read, and each
 * chat's last message is compared with the remembered one. The list's order is not documented, and nothing relies on it.
 */
export class Poll {
  private readonly progress: Progress;
  private readonly open: Map<string, ThreadRef>;
  /** The last message of each chat that this poll's pages have shown. */
  private readonly listed = new Map<string, bigint>();
  private readonly unchecked = new Map<string, ListedChat>();
  private readonly restarted = new Set<List>();
  private readonly threads: ThreadUpdate[] = [];
  private chatsRead = 0;
  /** Thrown once the chats that were listed have been read. */
  private listFailure: MarketplaceError | undefined;

  constructor(
    private readonly api: OzonApi,
    private readonly poll: ChatPoll,
  ) {
    this.progress = new Progress(poll.cursor);
    this.open = new Map(poll.open.map((thread) => [thread.externalId, thread]));
  }

  async *pages(): AsyncIterable<ChatPage> {
    const { places } = this.progress;
    const before = JSON.stringify(this.progress.cursor());
    try {
      const resumed = places.all !== undefined;
      yield* this.walk("all");
      // Where a round takes several polls, the unread chats are the quick way to most of the news.
      if (resumed || places.all !== undefined || this.listFailure) yield* this.walk("unread");
      await this.readUnlisted();
      yield* this.readUnchecked();
      if (this.listFailure) throw this.listFailure;
    } catch (error) {
      const page = this.page();
      if (page.threads.length > 0 || JSON.stringify(page.cursor) !== before) yield page;
      throw error;
    }
    yield this.page();
  }

  private page(): ChatPage {
    return { threads: this.threads.splice(0), cursor: this.progress.cursor(), partial: false };
  }

  private async *walk(list: List): AsyncIterable<ChatPage> {
    const { places } = this.progress;
    const resumed = places[list] !== undefined;
    const mostChats = this.chatsRead + MOST_CHATS;
    for (let pages = 0; pages < MOST_PAGES && this.chatsRead < mostChats; pages++) {
      places[list] = await this.readPage(list, places[list]);
      if (list === "all" && places.all === undefined && !this.listFailure) this.progress.endRound();
      if (this.threads.length > 0) yield this.page();
      if (places[list] === undefined) break;
    }
    // If the list puts the latest first, the news is on a page that an earlier poll has passed.
    if (resumed) await this.readPage(list, undefined);
  }

  /** Reads the chats with news on one page, and gives the cursor of the next. */
  private async readPage(list: List, cursor: string | undefined): Promise<string | undefined> {
    // No filter by status: the case of its names is not known, and a chat that closes must be seen.
    const request = { limit: PAGE, cursor, ...(list === "unread" && { filter: { unread_only: true } }) };
    let response = await this.api.read(CHAT_PATHS.list, request);
    const isRefused = () => cursor !== undefined && response.status !== 200 && /cursor/i.test(errorMessage(response));
    if (isRefused()) response = await this.api.read(CHAT_PATHS.list, request);
    if (isRefused()) return this.startOver(list);

    const page = this.api.bodyAs(listSchema, CHAT_PATHS.list, response);
    for (const chat of readRows(chatSchema, page.chats, "chat.chat_id", this.poll.onUnreadable))
      if (chat) await this.meet(chat);

    if (page.chats.length === 0 || !hasNext(page.has_next, page.chats, page.cursor)) return undefined;
    if (page.cursor && page.cursor !== cursor) return page.cursor;
    this.listFailure = new MarketplaceError("unavailable", `Ozon gave no way to the next page of ${CHAT_PATHS.list}`);
    return undefined;
  }

  /** The round goes back to its first page, and does not end. If that keeps happening, the poll says so. */
  private async startOver(list: List): Promise<string | undefined> {
    this.progress.places[list] = undefined;
    if (!this.restarted.has(list)) {
      this.restarted.add(list);
      return this.readPage(list, undefined);
    }
    this.listFailure = new MarketplaceError("unavailable", `Ozon refuses its own cursor of ${CHAT_PATHS.list}`);
    return undefined;
  }

  /** Reads a chat with news at once, and leaves an unchecked one for the end of the poll. */
  private async meet(chat: ListedChat): Promise<void> {
    const { progress } = this;
    const { id, lastId, closed } = chat;
    const standing = progress.meet(chat);
    if (this.listed.get(id) === lastId) return;
    this.listed.set(id, lastId);
    this.unchecked.delete(id);
    const stored = this.open.get(id);

    if (standing === "read" || lastId === 0n) {
      if (standing !== "read") progress.markRead(chat);
      if (stored && closed) this.threads.push({ externalId: id, type: "buyer", closed, messages: [] });
    } else if (standing === "changed" || stored) {
      const history = await this.read(id, (known) =>
        stored ? known <= lastIdOf(stored) : progress.wasLast(id, known),
      );
      this.settle(chat, history);
      const { thread } = history;
      if (stored ? closed || thread.messages.length > 0 : this.isRecent(thread))
        this.threads.push({ ...thread, closed });
    } else if (closed) progress.markRead(chat);
    else this.unchecked.set(id, chat);
  }

  /** The list gives neither the time nor the author of a last message, so each chat takes a call, the likeliest first. */
  private async *readUnchecked(): AsyncIterable<ChatPage> {
    const due = sortBy(
      [...this.unchecked.values()],
      [(chat) => this.progress.failingSince(chat) ?? 0, ({ unread }) => Number(!unread), ({ createdAt }) => -createdAt],
    );
    for (const chats of chunk(due.slice(0, MOST_UNCHECKED), PAGE)) {
      if (this.threads.length > 0) yield this.page();
      for (const chat of chats) await this.check(chat);
    }
  }

  private async check(chat: ListedChat): Promise<void> {
    const mayWait = ({ thread }: History) => this.isRecent(thread) && lastSpeaker(thread) !== "seller";
    let history = await this.read(chat.id, () => true, FEW_MESSAGES);
    if (mayWait(history) && history.thread.messages.length + history.unreadable.length >= FEW_MESSAGES)
      history = await this.read(chat.id, () => true);

    const { thread, gone } = history;
    // What can't be read of a chat that is over is no trouble to tell the seller of.
    const isOver = gone || (thread.messages.at(-1)?.externalId === `${chat.lastId}` && !this.isRecent(thread));
    this.settle(chat, isOver ? { ...history, unreadable: [] } : history);
    if (this.isRecent(thread) && lastSpeaker(thread) === "buyer") this.threads.push({ ...thread, closed: false });
  }

  /** A chat counts as read once its history is whole and has caught up with the list. */
  private settle(chat: ListedChat, { thread, unreadable, outage }: History): void {
    const since = this.progress.failingSince(chat);
    const lags = BigInt(thread.messages.at(-1)?.externalId ?? 0) < chat.lastId;
    const givenUpBefore = unreadable.length > 0 ? this.poll.from.getTime() : Date.now() - LAG_MS;
    if ((!lags && unreadable.length === 0) || (since ?? Infinity) < givenUpBefore) this.progress.markRead(chat);
    else this.progress.retryLater(chat);
    // Only a chat's first failure ends the poll, so that one that always fails does not hide the others.
    if (outage && since === undefined) throw outage;
    for (const row of unreadable) this.poll.onUnreadable?.(row);
  }

  private isRecent({ messages }: ThreadUpdate): boolean {
    const newest = messages.at(-1);
    return newest !== undefined && newest.sentAt >= this.poll.from;
  }

  /** Waiting threads that this poll's pages did not show, taken in turns. */
  private async readUnlisted(): Promise<void> {
    const { places } = this.progress;
    const due = [...this.open.values()]
      .filter(({ externalId }) => !this.listed.has(externalId) && externalId > (places.open ?? ""))
      .sort((a, b) => (a.externalId < b.externalId ? -1 : 1));
    for (const stored of due.slice(0, MOST_UNLISTED)) {
      const { thread, unreadable, gone } = await this.read(stored.externalId, (id) => id <= lastIdOf(stored));
      if (gone) this.threads.push({ ...thread, closed: true });
      else for (const row of unreadable) this.poll.onUnreadable?.(row);
      if (BigInt(thread.messages.at(-1)?.externalId ?? 0) > lastIdOf(stored)) this.threads.push(thread);
      places.open = stored.externalId;
    }
    if (due.length <= MOST_UNLISTED) places.open = undefined;
  }

  private read(chatId: string, isKnown: (id: bigint) => boolean, firstPage?: number) {
    this.chatsRead++;
    return readHistory(this.api, chatId, isKnown, firstPage);
  }
}
