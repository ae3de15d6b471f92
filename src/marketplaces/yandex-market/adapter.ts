import { chunk } from "es-toolkit";
import { MESSAGE_KINDS, type MessageKind } from "../../domain/marketplace.ts";
import type { PostedReply } from "../../domain/replies/posted.ts";
import type { Chats, Claims } from "../cases.ts";
import type {
  Connection,
  History,
  Item,
  ItemRef,
  Marketplace,
  PollWindow,
  ProductCard,
  Send,
  Sighting,
} from "../marketplace.ts";
import { BadAnswer } from "../marketplace.ts";
import type { SalesFeed } from "../sales.ts";
import { idAt, type OnUnreadable, readRows } from "../unreadable.ts";
import { Api, CAMPAIGNS, ITEMS, PAGE, REPLIES, WRITE } from "./api.ts";
import { readCards } from "./cards.ts";
import { YandexMarketChats } from "./cases/chats.ts";
import { YandexMarketClaims } from "./cases/claims.ts";
import { earliest, idFilter, oldItemFilter, pollFilters } from "./filters.ts";
import { yandexMarketHistory } from "./history.ts";
import { yandexMarketSalesFeeds } from "./sales/feeds.ts";
import { campaignsSchema, ID_PATHS, isMarketId, marketId, ROWS, type Row, repliesSchema } from "./schemas.ts";
import { judgeWrite } from "./writes.ts";

/** Few enough that their categories fit a background share of one minute's calls. */
const PAST_CARDS = 25;

type Found = Row | "gone" | "unreadable";

function writeBody({ kind, externalId }: ItemRef, text: string, editedId: string | undefined): object {
  const id = BigInt(externalId);
  const edited = editedId === undefined ? undefined : BigInt(editedId);
  if (kind === "review") return { feedbackId: id, comment: { id: edited, text } };
  return edited === undefined
    ? { operationType: "CREATE", parentEntityId: { id, type: "QUESTION" }, text }
    : { operationType: "UPDATE", entityId: { id: edited, type: "ANSWER" }, text };
}

/** Looks rows up by id. An item is not "gone" if its row is malformed, or if any row has no readable id. */
function finder(kind: MessageKind, rows: readonly unknown[]): (id: string) => Found {
  const byId = new Map(rows.map((row) => [marketId.safeParse(idAt(row, ID_PATHS[kind])).data, row]));
  return (id) => {
    if (byId.has(id)) return ROWS[kind].safeParse(byId.get(id)).data ?? "unreadable";
    return byId.has(undefined) ? "unreadable" : "gone";
  };
}

export class YandexMarket implements Marketplace {
  readonly minPollSeconds = 0;
  readonly cardsAtOnce = 50;
  private readonly api: Api;

  constructor(private readonly connection: Connection) {
    this.api = new Api(connection);
  }

  async *waiting(kind: MessageKind, window: PollWindow, onUnreadable?: OnUnreadable): AsyncIterable<Item[]> {
    const now = Date.now();
    const oldest = earliest(window, now);
    const given = new Set<string>();
    for (const filter of pollFilters(kind, window, now)) {
      for await (const rows of this.api.pages(ITEMS[kind], filter)) {
        const items = readRows(ROWS[kind], rows, ID_PATHS[kind], onUnreadable).map(({ item }) => item);
        const fresh = items.filter((item) => item.writtenAt.getTime() >= oldest && !given.has(item.externalId));
        for (const item of fresh) given.add(item.externalId);
        yield fresh;
      }
    }
  }

  async look<Ref extends ItemRef>(items: readonly Ref[], likely: "unanswered" | "answered") {
    const found = new Map<string, Found>();
    for (const kind of MESSAGE_KINDS) {
      const ids = new Set(items.filter((item) => item.kind === kind).map((item) => item.externalId));
      for (const batch of chunk([...ids].filter(isMarketId), PAGE)) {
        const find = finder(kind, await this.api.rows(ITEMS[kind], idFilter(kind, batch)));
        for (const id of batch) found.set(`${kind}:${id}`, find(id));
      }
    }
    const sightings: [Ref, Sighting][] = [];
    for (const item of items) {
      const listed = found.get(`${item.kind}:${item.externalId}`);
      sightings.push([item, listed ? await this.sighting(item, listed, likely) : { seen: "gone" }]);
    }
    return sightings;
  }

  async sellerName(): Promise<string | undefined> {
    const { campaigns } = await this.api.client.readAs(campaignsSchema, this.api.call(CAMPAIGNS));
    return campaigns[0]?.business?.name;
  }

  productCards(productIds: readonly string[], onUnreadable?: OnUnreadable): Promise<ProductCard[]> {
    return readCards(this.api, productIds, onUnreadable);
  }

  history(): History {
    return {
      lists: (window) => yandexMarketHistory(this.api, window),
      repliesTo: (item) => this.repliesTo(item),
      blocksSeconds: 0,
      cardsAtOnce: PAST_CARDS,
    };
  }

  salesFeeds(): SalesFeed[] {
    return yandexMarketSalesFeeds(this.connection);
  }

  chats(): Chats {
    return new YandexMarketChats(this.api, this.connection);
  }

  claims(): Claims {
    return new YandexMarketClaims(this.api);
  }

  async reserveSend(kind: MessageKind): Promise<Send> {
    await this.api.client.turn(WRITE[kind].rate);
    return async (item, text, replaces) => {
      if (!isMarketId(item.externalId)) return { outcome: "refused", detail: "Not a Yandex Market id" };
      let editedId: string | undefined;
      // Buyers never see a rejected reply, so a new one is posted. Any other is edited, to avoid a duplicate.
      if (replaces && replaces.status !== "rejected") {
        if (!replaces.editable || replaces.id === null || !isMarketId(replaces.id)) {
          return { outcome: "refused", detail: "The reply can no longer be edited" };
        }
        editedId = replaces.id;
      }
      return this.api.client.write(this.api.call(WRITE[item.kind], writeBody(item, text, editedId)), judgeWrite);
    };
  }

  private async sighting(ref: ItemRef, listed: Found, likely: "unanswered" | "answered"): Promise<Sighting> {
    try {
      const row = listed === "gone" ? await this.findByDate(ref) : listed;
      if (typeof row === "string") return { seen: row };
      if (row.untouched && likely === "unanswered") return { seen: "present", item: row.item, replies: [] };

      const replies = await this.repliesTo(ref);
      return replies ? { seen: "present", item: row.item, replies } : { seen: "unreadable" };
    } catch (error) {
      if (error instanceof BadAnswer) return { seen: "unreadable" };
      throw error;
    }
  }

  private async repliesTo({ kind, externalId }: ItemRef): Promise<PostedReply[] | undefined> {
    const filter = { [kind === "review" ? "feedbackId" : "questionId"]: BigInt(externalId) };
    try {
      // A reply that can't be read may be ours, so it spoils the whole list.
      return repliesSchema.safeParse(await this.api.rows(REPLIES[kind], filter)).data;
    } catch (error) {
      if (error instanceof BadAnswer) return undefined;
      throw error;
    }
  }

  private async findByDate(ref: ItemRef): Promise<Found> {
    const filter = oldItemFilter(ref, Date.now());
    if (!filter) return "gone";
    try {
      return finder(ref.kind, await this.api.rows(ITEMS[ref.kind], filter))(ref.externalId);
    } catch (error) {
      // If Market rejects these dates, the earlier search by id, which found nothing, is final.
      if (error instanceof BadAnswer && error.status === 400) return "gone";
      throw error;
    }
  }
}
