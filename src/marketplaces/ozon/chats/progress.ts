import { hash } from "node:crypto";
import { z } from "zod";
import type { ListedChat } from "./schemas.ts";

const digest = (text: string, length: number) => hash("sha256", text, "base64url").slice(0, length);
/** Two chats with one key would each be read on every poll, and neither would be missed. */
const keyOf = (chatId: string) => digest(chatId, 8);
const markOf = (messageId: bigint) => digest(`${messageId}`, 6);

/** A chat's key and the mark of its last message, then «?» if it is unchecked, and «+» if this round has listed it. */
const ENTRY = /([\w-]{8})([\w-]{6})(\??)(\+?)/g;

const cursorSchema = z.object({
  startedAt: z.number(),
  chats: z.string(),
  retry: z.record(z.string(), z.object({ mark: z.string(), since: z.number() })),
  places: z.object({ all: z.string().optional(), unread: z.string().optional(), open: z.string().optional() }),
});
type Cursor = z.output<typeof cursorSchema>;

/** An `unchecked` chat is older than the first poll and has not changed, but nothing says yet whether it waits. */
type Standing = "read" | "unchecked" | "changed";

/**
 * Each chat's last message as polls have seen it, in 15 bytes a chat. Ozon does not say that ids rise across chats, so
 * they are compared only within one. A round is one reading of the whole list, over one poll or many.
 */
export class Progress {
  /** The list's cursors, and the last open thread that was read by itself. */
  readonly places: Cursor["places"];
  private readonly startedAt: number;
  private readonly chats = new Map<string, { mark: string; unchecked: boolean }>();
  private readonly listed = new Set<string>();
  /** Chats that could not be read through to their last message. */
  private readonly retry: Map<string, Cursor["retry"][string]>;

  /** A cursor that can't be read starts afresh, which costs calls and loses nothing. */
  constructor(cursor: unknown) {
    const stored = cursorSchema.safeParse(cursor).data;
    this.places = stored?.places ?? {};
    this.startedAt = stored?.startedAt ?? Date.now();
    this.retry = new Map(Object.entries(stored?.retry ?? {}));
    for (const [, key = "", mark = "", unchecked, listed] of stored?.chats.matchAll(ENTRY) ?? []) {
      this.chats.set(key, { mark, unchecked: Boolean(unchecked) });
      if (listed) this.listed.add(key);
    }
  }

  /** Notes that this round has listed the chat. */
  meet({ id, lastId, createdAt }: ListedChat): Standing {
    const [key, mark] = [keyOf(id), markOf(lastId)];
    this.listed.add(key);
    const known = this.chats.get(key);
    if (known) return known.mark !== mark ? "changed" : known.unchecked ? "unchecked" : "read";
    if (createdAt > this.startedAt) return "changed";
    this.chats.set(key, { mark, unchecked: true });
    return "unchecked";
  }

  wasLast(chatId: string, messageId: bigint): boolean {
    return this.chats.get(keyOf(chatId))?.mark === markOf(messageId);
  }

  markRead({ id, lastId }: ListedChat): void {
    this.chats.set(keyOf(id), { mark: markOf(lastId), unchecked: false });
    this.retry.delete(keyOf(id));
  }

  /** When a read first fell short of this last message, if one has. */
  failingSince({ id, lastId }: ListedChat): number | undefined {
    const failure = this.retry.get(keyOf(id));
    return failure?.mark === markOf(lastId) ? failure.since : undefined;
  }

  retryLater(chat: ListedChat): void {
    this.retry.set(keyOf(chat.id), { mark: markOf(chat.lastId), since: this.failingSince(chat) ?? Date.now() });
  }

  /** Forgets the chats that are no longer listed, unless the list was empty, which may be a fault of Ozon's. */
  endRound(): void {
    if (this.listed.size === 0) return;
    for (const remembered of [this.chats, this.retry])
      for (const key of remembered.keys()) if (!this.listed.has(key)) remembered.delete(key);
    this.listed.clear();
  }

  cursor(): Cursor {
    const entries = [...this.chats].map(
      ([key, { mark, unchecked }]) => `${key}${mark}${unchecked ? "?" : ""}${this.listed.has(key) ? "+" : ""}`,
    );
    return {
      startedAt: this.startedAt,
      chats: entries.join(" "),
      retry: Object.fromEntries(this.retry),
      places: Object.fromEntries(Object.entries(this.places).filter(([, place]) => place)),
    };
  }
}
