import { DAY_MS } from "../../domain/days.ts";
import type { MessageKind } from "../../domain/marketplace.ts";
import { type Item, MarketplaceError } from "../marketplace.ts";
import { readRows, type Unreadable } from "../unreadable.ts";
import type { OzonApi } from "./api.ts";
import { ITEMS, PAGES } from "./schemas.ts";

const PATHS = { review: "/v2/review/list", question: "/v1/question/list" };
export const PAGE = 100;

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

/** Every page of the items in one status, newest first. The default end allows for a clock that runs behind. */
export async function* listPages(
  api: OzonApi,
  kind: MessageKind,
  status: string,
  from: Date | null,
  to = new Date(Date.now() + DAY_MS),
): AsyncIterable<ListPage> {
  const request = { ...filterOf(kind, status, from, to), limit: PAGE, sort_dir: "DESC" };
  const followed = new Set<string>();
  for (let cursor: string | undefined; ; ) {
    const page = await api.readAs(PAGES[kind], PATHS[kind], { ...request, last_id: cursor });
    const unreadable: Unreadable[] = [];
    yield { items: readRows(ITEMS[kind], page.rows, "id", (row) => unreadable.push(row)), unreadable };
    if (!hasNext(page.has_next, page.rows, page.last_id)) return;
    cursor = page.last_id;
    if (!cursor || followed.has(cursor)) {
      throw new MarketplaceError("unavailable", `Ozon gave no way to the next page of ${PATHS[kind]}`);
    }
    followed.add(cursor);
  }
}
