import type { RateLimit } from "../http.ts";
import { BadAnswer } from "../marketplace.ts";
import type { CaseApi } from "./cases.ts";
import { eventsPage } from "./chat-rows.ts";

export const CHAT_HOST = "buyer-chat-api";

/** Each chat method allows 10 calls in 10 s, which two neighbouring windows of this size stay within. */
export const chatRate = (method: string): RateLimit => ({ name: `chat-${method}`, calls: 5, seconds: 5 });

interface Page {
  /** The `next` that was sent, or null for the feed's beginning. */
  asked: number | null;
  next: number;
  rows: unknown[];
}

interface Stretch {
  /** Neighbouring stretches may share rows. */
  rows: unknown[];
  /** A `next` that the feed has taken, and from which it gives everything after these rows. */
  onwards: number | null;
  more: boolean;
}

/** The one feed of all of a seller's chats, oldest first. */
export class ChatFeed {
  constructor(private readonly api: CaseApi) {}

  /** With `chosen`, `start` is a time of our own, which the feed may refuse or ignore. It then starts at its beginning. */
  async *from(start: number | null, { chosen = false } = {}): AsyncIterable<Stretch> {
    let page = chosen ? ((await this.pageIfTaken(start)) ?? (await this.page(null))) : await this.page(start);
    for (;;) {
      const { tied, following } = page.rows.length > 0 ? await this.after(page) : { tied: [] };
      const more = following !== undefined && following.rows.length > 0;
      yield { rows: [...page.rows, ...tied], onwards: (following ?? page).asked, more };
      if (!more) return;
      page = following;
    }
  }

  /**
   * Whether `next` is inclusive is not documented, and events can share a time. So a millisecond earlier is tried
   * first, for the rest of a tie that the page cut, and a millisecond later last, to get past an inclusive one.
   */
  private async after({ asked, next }: Page): Promise<{ tied: unknown[]; following?: Page }> {
    const tied: unknown[] = [];
    for (const place of [next - 1, next, next + 1].filter((place) => place !== asked)) {
      const following = place === next ? await this.page(place) : await this.pageIfTaken(place);
      if (!following) continue;
      if (following.rows.length === 0 || following.next > next) return { tied, following };
      if (following.next === next) tied.push(...following.rows);
    }
    return { tied };
  }

  private async pageIfTaken(asked: number | null): Promise<Page | undefined> {
    try {
      return await this.page(asked);
    } catch (error) {
      if (error instanceof BadAnswer && error.status === 400) return undefined;
      throw error;
    }
  }

  private async page(asked: number | null): Promise<Page> {
    const url = this.api.url(CHAT_HOST, "/api/v1/seller/events");
    if (asked !== null) url.searchParams.set("next", `${asked}`);
    return { asked, ...(await this.api.client.readAs(eventsPage, { rate: chatRate("events"), method: "GET", url })) };
  }
}
