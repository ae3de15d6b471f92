import { DAY_MS } from "../../domain/days.ts";
import type { MessageKind } from "../../domain/marketplace.ts";
import { type Item, MarketplaceError } from "../marketplace.ts";
import { readRows, type Unreadable } from "../unreadable.ts";
import type { OzonApi } from "./api.ts";
import { ITEMS, PAGES } from "./schemas.ts";

const PATHS = { review: "/v2/review/list", question: "/v1/question/list" };
export const PAGE = 100;
/** NEW comes first, so that a review which the seller opens during the poll is met in VIEWED. */
export const OPEN_STATUSES = { review: ["NEW", "VIEWED"], question: ["UNPROCESSED"] };

/** Ozon takes no comment on a review without text, and most reviews are such. */
export const takesReply = ({ kind, text }: Item) => kind === "question" || text !== "";

/** If Ozon omits the flag, a full page with a cursor is taken to have a next page. */
export const hasNext = (flag: boolean | null | undefined, rows: readonly unknown[], cursor: string | undefined) =>
  flag ?? (rows.length >= PAGE && Boolean(cursor));

interface ListPage {
  items: Item[];
  unreadable: Unreadable[];
}

function filterOf(kind: MessageKind, status: string, from: Date | null, to: Date): object {
  // A second more, as the start may be excluded. A period is given with both ends or with neither.
  const [start, end] = from ? [new Date(from.getTime() - 1000).toISOString(), to.toISOString()] : [];
  return kind === "review"
    ? { filters: { status, published_from: start, published_to: end } }
    : { filter: { status, date_from: start, date_to: end } };
}

const noWayOn = (kind: MessageKind) =>
  new MarketplaceError("unavailable", `Ozon gave no way to the next page of ${PATHS[kind]}`);

/** Allows for a clock that runs behind. */
const tomorrow = () => new Date(Date.now() + DAY_MS);

async function readPage(api: OzonApi, kind: MessageKind, filter: object, cursor: string | undefined) {
  const page = await api.readAs(PAGES[kind], PATHS[kind], {
    ...filter,
    limit: PAGE,
    sort_dir: "DESC",
    last_id: cursor,
  });
  const unreadable: Unreadable[] = [];
  const items = readRows(ITEMS[kind], page.rows, "id", (row) => unreadable.push(row));
  return { items, unreadable, next: hasNext(page.has_next, page.rows, page.last_id) ? page.last_id : undefined };
}

/** One page of the items in one status, newest first, with the cursor of the next. */
export async function listPage(
  api: OzonApi,
  kind: MessageKind,
  status: string,
  { from, cursor }: { from: Date | null; cursor: string | undefined },
): Promise<ListPage & { next?: string }> {
  const page = await readPage(api, kind, filterOf(kind, status, from, tomorrow()), cursor);
  if (page.next === "" || (cursor && page.next === cursor)) throw noWayOn(kind);
  return page;
}

/** Every page of the items in one status, newest first. */
export async function* listPages(
  api: OzonApi,
  kind: MessageKind,
  status: string,
  from: Date | null,
  to = tomorrow(),
): AsyncIterable<ListPage> {
  const followed = new Set<string>();
  for (let cursor: string | undefined; ; ) {
    const { next, ...page } = await readPage(api, kind, filterOf(kind, status, from, to), cursor);
    yield page;
    if (next === undefined) return;
    if (!next || followed.has(next)) throw noWayOn(kind);
    followed.add(next);
    cursor = next;
  }
}
