import type { ChatPage, ChatPoll, ThreadRef, ThreadUpdate } from "../../cases.ts";
import { MarketplaceError } from "../../marketplace.ts";
import { readRows } from "../../unreadable.ts";
import type { OzonApi } from "../api.ts";
import { hasNext, PAGE } from "../lists.ts";
import { errorMessage } from "../problems.ts";
import { byId, readHistory } from "./history.ts";
import { Progress } from "./progress.ts";
import { CHAT_PATHS, chatSchema, type ListedChat, listSchema, messageId } from "./schemas.ts";

/** One poll leaves a list after so many pages, or after the page on which it has read so many chats. */
const MOST_PAGES = 30;
const MOST_CHATS = 300;
/** How many waiting threads a poll reads by themselves, of those that its pages did not show. */
const MOST_UNLISTED = 50;
/** A history that still lacks the list's last message after this long is taken never to show it. */
const LAG_MS = 15 * 60_000;

type List = "all" | "unread";

export const lastIdOf = ({ last }: ThreadRef) => messageId.safeParse(last.externalId).data ?? 0n;

const waits = ({ messages }: ThreadUpdate) =>
  messages.findLast(({ author }) => author !== "marketplace")?.author === "buyer";

/**
 * One poll. `unread_only` misses a chat that somebody has opened in the cabinet, so the whole list is read, and each
 * chat's last message is compared with what is known. The list's order is not documented, and nothing relies on it.
 */
export class Poll {
  private readonly progress: Progress;
  private readonly open: Map<string, ThreadRef>;
  private readonly listed = new Set<string>();
  private readonly restarted = new Set<List>();
  private readonly threads: ThreadUpdate[] = [];
  private chatsRead = 0;

  constructor(
    private readonly api: OzonApi,
    private readonly poll: ChatPoll,
  ) {
    this.progress = new Progress(poll.cursor);
    this.open = new Map(poll.open.map((thread) => [thread.externalId, thread]));
  }

  async *pages(): AsyncIterable<ChatPage> {
    const { places } = this.progress;
    try {
      const resumed = places.all !== undefined;
      yield* this.walk("all");
      // Where a round takes several polls, the unread chats are the quick way to most of the news.
      if (resumed || places.all !== undefined) yield* this.walk("unread");
      await this.readUnlisted();
    } catch (error) {
      const page = this.page();
      const moved = JSON.stringify(page.cursor) !== JSON.stringify(new Progress(this.poll.cursor).cursor());
      if (moved || page.threads.length > 0) yield page;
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
      if (list === "all" && places.all === undefined) this.progress.endRound();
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
    const rows = readRows(chatSchema, page.chats, "chat.chat_id", (row) => {
      if (row.id) this.progress.retryLater(row.id);
      this.poll.onUnreadable?.(row);
    });
    // Newest first, so that the first chat that is too old spares reading the rest.
    for (const chat of rows.filter((row) => row !== null).sort((a, b) => byId(b.lastId, a.lastId)))
      await this.meet(chat);

    if (page.chats.length === 0 || !hasNext(page.has_next, page.chats, page.cursor)) return undefined;
    if (page.cursor && page.cursor !== cursor) return page.cursor;
    throw new MarketplaceError("unavailable", `Ozon gave no way to the next page of ${CHAT_PATHS.list}`);
  }

  /** The round goes back to its first page, and does not end. If that keeps happening, the poll says so. */
  private async startOver(list: List): Promise<string | undefined> {
    this.progress.places[list] = undefined;
    if (!this.restarted.has(list)) {
      this.restarted.add(list);
      return this.readPage(list, undefined);
    }
    if (list === "all") await this.readPage("unread", undefined);
    await this.readUnlisted();
    throw new MarketplaceError("unavailable", `Ozon refuses its own cursor of ${CHAT_PATHS.list}`);
  }

  private async meet(chat: ListedChat): Promise<void> {
    const { progress } = this;
    const { id, lastId, closed } = chat;
    const stored = this.open.get(id);
    const metBefore = this.listed.has(id);
    this.listed.add(id);
    const behind = stored !== undefined && lastId > lastIdOf(stored);
    if (metBefore ? progress.covers(lastId) : !behind && !progress.hasNews(chat)) {
      if (stored && closed && !metBefore) this.threads.push({ externalId: id, type: "buyer", closed, messages: [] });
      return;
    }
    const onlyIfWaiting = progress.firstRound && !stored;

    const { thread, unreadable, outage } = await this.read(id, (known) =>
      stored ? known <= lastIdOf(stored) : progress.firstRound || progress.covers(known),
    );
    // Only a chat's first failure ends the poll, so that one that always fails does not hide the others.
    if (outage && !progress.retry.has(id)) {
      progress.retryLater(id);
      throw outage;
    }
    for (const row of unreadable) this.poll.onUnreadable?.(row);
    const newest = thread.messages.at(-1);
    const lags = BigInt(newest?.externalId ?? 0) < lastId;
    const waitedOut = Date.now() - (progress.retry.get(id) ?? Date.now()) > LAG_MS;
    const whole = unreadable.length === 0 && (!lags || waitedOut);
    if (whole) progress.retry.delete(id);
    else progress.retryLater(id);
    progress.note(lastId);

    if (!newest) {
      if (stored && closed) this.threads.push({ ...thread, closed });
      return;
    }
    const tooOld = newest.sentAt < this.poll.from;
    if (tooOld && whole && !lags) progress.raiseFloor(lastId);
    if (stored || !(tooOld || (onlyIfWaiting && (closed || !waits(thread))))) this.threads.push({ ...thread, closed });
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

  private read(chatId: string, isKnown: (id: bigint) => boolean) {
    this.chatsRead++;
    return readHistory(this.api, chatId, isKnown);
  }
}
