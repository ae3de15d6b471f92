import { OPERATOR } from "../../app/access/actor.ts";
import type { Backend } from "../../app/app.ts";
import { type FoundItem, type SearchPage, searchItems } from "../../app/replies/search/search.ts";
import { ownShops, shopNamed } from "../../app/shops/find-shop.ts";
import type { SearchRequest, Side } from "../../domain/search/request.ts";
import { UserError } from "../../domain/user-error.ts";
import { withApp } from "../../service/runtime.ts";
import { MESSAGES, type Messages } from "../../wording/messages.ts";
import { itemHeading } from "../../wording/search.ts";
import { printJson, printParagraphs } from "../output.ts";

const { en } = MESSAGES;

interface Paging {
  limit: number;
  after?: string;
}

interface Options extends Paging, Pick<SearchRequest, "kind" | "stars" | "product" | "period"> {
  shop?: string[];
  from?: string;
  to?: string;
  in?: Side;
  json?: boolean;
}

function periodIn({ from, to, period }: Options): string | undefined {
  if (!from && !to) return period;
  if (period) throw new UserError("Give --from and --to, or else --period.");
  if (from && to && from > to) throw new UserError(`--from ${from} is after --to ${to}.`);
  return `${from ?? "1970"}..${to ?? "2999"}`;
}

export async function pageOf(app: Backend, request: SearchRequest, paging: Paging): Promise<SearchPage> {
  const page = await searchItems(app, OPERATOR, request, paging);
  if ("refused" in page) throw new UserError(en.search.refusals[page.refused]);
  return page;
}

export async function itemParagraphs(app: Backend, t: Messages, items: FoundItem[]): Promise<string[][]> {
  const zones = new Map((await ownShops(app, OPERATOR)).map(({ id, timeZone }) => [id, timeZone]));
  return items.map((item) => {
    const texts = [item.text, item.reply && t.search.reply + item.reply, item.draft && t.search.draft + item.draft];
    const indented = texts.flatMap((text) => (text ? `  ${text.replace(/\s+/g, " ")}` : []));
    return [itemHeading(t, item, zones.get(item.shopId) ?? "UTC"), ...indented];
  });
}

export async function search(words: string, options: Options): Promise<void> {
  const { shop, kind, stars, product, limit, after } = options;
  const filters = { kind, stars, product, period: periodIn(options), side: options.in };
  await withApp(async (app) => {
    const shopIds = shop && (await Promise.all(shop.map(async (name) => (await shopNamed(app, OPERATOR, name)).id)));
    const page = await pageOf(app, { words, shopIds, ...filters }, { limit, after });
    if (page.indexing) console.error(en.search.indexing);
    if (options.json) return printJson(page);
    printParagraphs(page.items.length > 0 ? await itemParagraphs(app, en, page.items) : [[en.search.none]]);
    if (page.next) console.error(`\nFor more, add --after ${page.next}`);
  });
}
