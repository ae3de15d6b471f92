import { z } from "zod";
import { DAY_MS } from "../../../domain/days.ts";
import { byId } from "./history.ts";
import type { ListedChat } from "./schemas.ts";

/** So many of the newest ids are remembered one by one, in case a message shows up after others with higher ids. */
const REMEMBERED = 200;
/** A chat that could not be read for so long is tried again only when it has another message. */
const RETRY_MS = 30 * DAY_MS;

const digits = z.string().regex(/^\d+$/).transform(BigInt);

const cursorSchema = z.object({
  floor: digits,
  /** Each id as its distance from the one before, starting at `floor`. */
  seen: z.string().regex(/^(?:\d+(?: \d+)*)?$/),
  ceiling: digits,
  firstRound: z.boolean(),
  retry: z.record(z.string(), z.number()),
  places: z.object({ all: z.string().optional(), unread: z.string().optional(), open: z.string().optional() }),
});

const START = { floor: 0n, seen: "", ceiling: 0n, firstRound: true, retry: {}, places: {} };

/**
 * What polls have read of a shop's chats. Message ids rise with time across chats, so one `floor` stands for all the
 * idle ones, and the cursor does not grow with the shop. A round is one reading of the whole list, over one poll or many.
 */
export class Progress {
  /** The list's cursors, and the last open thread that was read by itself. */
  readonly places: z.output<typeof cursorSchema>["places"];
  /** Chats to read again whatever their ids, each with the time when it first fell short. */
  readonly retry: Map<string, number>;
  firstRound: boolean;
  private floor: bigint;
  /** The newest id known when this round began. A later message may be on a page that the round has passed. */
  private ceiling: bigint;
  private readonly seen = new Set<bigint>();

  /** A cursor that can't be read starts afresh, which costs calls and loses nothing. */
  constructor(cursor: unknown) {
    const stored = cursorSchema.safeParse(cursor).data ?? START;
    this.places = { ...stored.places };
    this.retry = new Map(Object.entries(stored.retry));
    this.firstRound = stored.firstRound;
    this.floor = stored.floor;
    this.ceiling = stored.ceiling;
    let id = stored.floor;
    for (const step of stored.seen.split(" ").filter(Boolean)) {
      id += BigInt(step);
      this.seen.add(id);
    }
  }

  covers(messageId: bigint): boolean {
    return messageId <= this.floor || this.seen.has(messageId);
  }

  hasNews({ id, lastId }: ListedChat): boolean {
    return !this.covers(lastId) || this.retry.has(id);
  }

  note(messageId: bigint): void {
    this.seen.add(messageId);
  }

  /** No message up to this one is wanted any more. */
  raiseFloor(messageId: bigint): void {
    if (messageId > this.floor) this.floor = messageId;
  }

  retryLater(chatId: string): void {
    if (!this.retry.has(chatId)) this.retry.set(chatId, Date.now());
  }

  endRound(): void {
    const ids = this.aboveFloor();
    const surplus = ids.at(-REMEMBERED - 1) ?? 0n;
    this.raiseFloor(surplus < this.ceiling ? surplus : this.ceiling);
    this.ceiling = ids.at(-1) ?? this.floor;
    this.firstRound = false;
    for (const [chatId, since] of this.retry) if (since < Date.now() - RETRY_MS) this.retry.delete(chatId);
  }

  cursor(): z.input<typeof cursorSchema> {
    const ids = this.aboveFloor();
    return {
      floor: `${this.floor}`,
      seen: ids.map((id, index) => id - (ids[index - 1] ?? this.floor)).join(" "),
      ceiling: `${this.ceiling}`,
      firstRound: this.firstRound,
      retry: Object.fromEntries(this.retry),
      places: Object.fromEntries(Object.entries(this.places).filter(([, place]) => place)),
    };
  }

  private aboveFloor(): bigint[] {
    return [...this.seen].filter((id) => id > this.floor).sort(byId);
  }
}
