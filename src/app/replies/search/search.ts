import { mapValues } from "es-toolkit";
import { z } from "zod";
import type { Db } from "../../../db/database.ts";
import { countMatches, newestMatches, onIndexes, type Place, stemmerFor } from "../../../db/queries/search.ts";
import { greetingName } from "../../../domain/buyers/greeting-name.ts";
import { givenId } from "../../../domain/history.ts";
import type { MessageKind } from "../../../domain/marketplace.ts";
import type { State } from "../../../domain/replies/lifecycle.ts";
import { matchesIn, type Span } from "../../../domain/search/query.ts";
import {
  SEARCH_LIMITS,
  type SearchRefusal,
  type SearchRequest,
  searchRequestSchema,
} from "../../../domain/search/request.ts";
import { wordsToStem } from "../../../domain/search/terms.ts";
import type { SearchedTexts } from "../../../domain/search/texts.ts";
import { Forbidden } from "../../access/actor.ts";
import { procedure } from "../../access/use-case.ts";
import { ownShops } from "../../shops/find-shop.ts";
import { searchableItems } from "./indexing.ts";
import { prepareSearch, type SearchedShop } from "./prepare.ts";

/** Well above a person's pace. */
const RATE = { searches: 120, seconds: 60 };

export interface FoundItem {
  id: number;
  shopId: number;
  shop: string;
  kind: MessageKind;
  /** Null for a row of a file that has no ids. */
  externalId: string | null;
  writtenAt: Date;
  rating: number | null;
  productId: string | null;
  product: string;
  buyerName: string;
  state: State;
  /** Null for an item that Otklik never drafted, which has no card. */
  revision: number | null;
  text: string;
  /** What stands on the marketplace. */
  reply: string | null;
  draft: string | null;
  matches: Record<keyof SearchedTexts, Span[]>;
}

export interface SearchPage {
  items: FoundItem[];
  /** The `after` of the next page, or null on the last. */
  next: string | null;
  /** Some items are not indexed yet, so matches may be missing. */
  indexing: boolean;
}

const cursorOf = ({ writtenAt, replyId }: Place) => `${writtenAt.getTime()}_${replyId}`;
const cursorSchema = z
  .string()
  .regex(/^(-\d{1,12}|\d{1,14})_\d{1,15}$/)
  .transform((cursor): Place => {
    const [time = 0, replyId = 0] = cursor.split("_").map(Number);
    return { writtenAt: new Date(time), replyId };
  });

const pageSchema = z.object({
  limit: z.int().min(1).max(SEARCH_LIMITS.page).default(20),
  after: cursorSchema.optional(),
});

const newestFirst = (a: Place, b: Place) => +b.writtenAt - +a.writtenAt || b.replyId - a.replyId;

/** A page of the items that have all the words, newest first. It indexes new items first, so it is no plain query. */
export const searchItems = procedure(
  "decide",
  async (
    app,
    by,
    given: SearchRequest,
    paging: z.input<typeof pageSchema> = {},
  ): Promise<SearchPage | SearchRefusal> => {
    const { db, counters } = app;
    const [request, page] = [searchRequestSchema.safeParse(given).data, pageSchema.safeParse(paging).data];
    if (!request || !page) return { refused: "bad_request" };
    const own = await ownShops(app, by, "decide");
    if (request.shopIds?.some((id) => !own.some((shop) => shop.id === id))) throw new Forbidden();
    if (by.personId !== null && (await counters.add(`searches:${by.personId}`, RATE.seconds)).count > RATE.searches)
      return { refused: "too_many" };
    const shops = own.filter(({ id }) => request.shopIds?.includes(id) ?? true);
    const prepared = await prepareSearch(db, shops, request);
    if ("refused" in prepared) return prepared;

    const places: Place[] = [];
    await onIndexes(db, async (tx) => {
      for (const search of prepared.searches)
        places.push(...(await newestMatches(tx, search, page.limit + 1, page.after)));
    });
    const shown = places.sort(newestFirst).slice(0, page.limit);
    const ids = shown.map(({ replyId }) => replyId);
    const rows = (await searchableItems(db, ids)).sort((a, b) => ids.indexOf(a.item.id) - ids.indexOf(b.item.id));
    const stem = await stemmerFor(
      db,
      rows.flatMap(({ texts }) => wordsToStem(texts)),
    );
    const searched = (part: keyof SearchedTexts) => request.side !== (part === "text" ? "reply" : "buyer");
    const items = rows.map(({ item, title, texts }) => ({
      id: item.id,
      shopId: item.shopId,
      shop: shops.find(({ id }) => id === item.shopId)?.name ?? "",
      kind: item.kind,
      externalId: givenId(item.externalId) ?? null,
      writtenAt: item.writtenAt,
      rating: item.rating,
      productId: item.productId,
      product: item.product || (title ?? ""),
      buyerName: greetingName(item.buyerName) ?? "",
      state: item.state,
      revision: item.revision || null,
      text: texts.text,
      reply: texts.reply || null,
      draft: texts.draft || null,
      matches: mapValues(texts, (text, part) => (searched(part) ? matchesIn(text, prepared.query, stem) : [])),
    }));
    const last = places.length > page.limit ? shown.at(-1) : undefined;
    return { items, next: last ? cursorOf(last) : null, indexing: prepared.indexing };
  },
);

/** How many items a search finds. The caller has checked that the shops are the asker's. */
export async function countItems(db: Db, shops: readonly SearchedShop[], request: SearchRequest) {
  const prepared = await prepareSearch(db, shops, request);
  if ("refused" in prepared) return prepared;
  let count = 0;
  await onIndexes(db, async (tx) => {
    for (const search of prepared.searches) count += await countMatches(tx, search);
  });
  return { count, indexing: prepared.indexing };
}
