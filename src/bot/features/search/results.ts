import { FormattedString } from "@grammyjs/parse-mode";
import type { Backend } from "../../../app/app.ts";
import { type FoundItem, searchItems } from "../../../app/replies/search/search.ts";
import { ownShops } from "../../../app/shops/find-shop.ts";
import type { Found } from "../../../domain/analyst/outcome.ts";
import type { Span } from "../../../domain/search/query.ts";
import type { SearchRefusal } from "../../../domain/search/request.ts";
import { shorten } from "../../../domain/text/shorten.ts";
import type { Messages } from "../../../wording/messages.ts";
import { filtersText, foundText, itemHeading } from "../../../wording/search.ts";
import type { Reader } from "../../features.ts";
import { keyboard, lines, pageButtons, type Screen } from "../../screen.ts";
import { changeSearch, type SavedSearch, saveSearch } from "../../store/searches.ts";
import { OPEN } from "../../views/draft-card-buttons.ts";
import { filterButtons, PAGE } from "./filters.ts";

const PER_PAGE = 5;
/** Five items with three texts each must fit in one message. */
const EXCERPT = { matched: 170, other: 110, lead: 50 };

/** The part of a text around its first match, with the matches in bold. */
function excerpt(text: string, matches: Span[]): FormattedString {
  const first = matches[0]?.[0] ?? 0;
  const room = matches.length > 0 ? EXCERPT.matched : EXCERPT.other;
  const space = text.indexOf(" ", first - EXCERPT.lead);
  const from = text.length <= room || first <= EXCERPT.lead ? 0 : space >= 0 && space < first ? space + 1 : first;
  const shown = shorten(text.slice(from), room).replace(/\s/g, " ");
  const bold = matches
    .map(([start, end]) => ({
      type: "bold" as const,
      offset: start - from,
      length: Math.min(end - from, shown.length) - start + from,
    }))
    .filter(({ length }) => length > 0);
  return lines([from > 0 && "…", new FormattedString(shown, bold)], "");
}

function itemText(t: Messages, item: FoundItem, number: number, timeZone: string): FormattedString {
  const ours = (part: "reply" | "draft") =>
    item[part] !== null && lines([FormattedString.i(t.search[part]), excerpt(item[part], item.matches[part])], "");
  return lines([
    FormattedString.i(`${number}. ${itemHeading(t, item, timeZone)}`),
    item.text ? excerpt(item.text, item.matches.text) : t.draftCard.noText,
    ours("reply"),
    ours("draft"),
  ]);
}

/** Runs a search, and saves it for the screen's buttons. One with no `id` is new. */
export async function resultsScreen(
  app: Backend,
  { t, actor, member }: Reader,
  search: Omit<SavedSearch, "id"> & { id?: number },
  { page: wanted = 0, heading }: { page?: number; heading?: FormattedString } = {},
): Promise<Screen | SearchRefusal> {
  const { request } = search;
  const passed = search.cursors.slice(0, wanted);
  const page = passed.length;
  const found = await searchItems(app, actor, request, { limit: PER_PAGE, after: passed.at(-1) });
  if ("refused" in found) return found;
  const cursors = found.next ? [...passed, found.next] : passed;
  if (search.id !== undefined) await changeSearch(app, { id: search.id, request, cursors });
  const id = search.id ?? (await saveSearch(app, member.id, request, cursors));

  const shops = await ownShops(app, actor, "decide");
  const chosen = shops.filter((shop) => request.shopIds?.includes(shop.id)).map(({ name }) => name);
  const numberOf = (at: number) => page * PER_PAGE + at + 1;
  const zoneOf = ({ shopId }: FoundItem) => shops.find((shop) => shop.id === shopId)?.timeZone ?? member.timeZone;
  const cards = found.items.flatMap((item, at) =>
    item.revision === null ? [] : OPEN.labelled(`${numberOf(at)}`, item.id, item.revision),
  );
  const title = [t.search.title(request.words), filtersText(t, request, chosen) || undefined];
  return {
    body: lines(
      [
        heading ?? lines([...title, found.indexing && t.search.indexing]),
        ...found.items.map((item, at) => itemText(t, item, numberOf(at), zoneOf(item))),
        found.items.length === 0 && (page > 0 ? t.search.noMore : t.search.none),
        cards.length > 0 && t.search.openHint,
      ],
      "\n\n",
    ),
    buttons: keyboard(
      ...pageButtons(cards, page, found.next !== null, (to) => PAGE.data(id, to)).inline_keyboard,
      ...filterButtons(t, id, request, shops),
    ),
  };
}

/** The analyst's count, over the first items. */
export async function foundScreen(app: Backend, reader: Reader, found: Found): Promise<Screen> {
  const heading = lines(
    foundText(reader.t, found).map((part) => lines(part)),
    "\n\n",
  );
  const screen = await resultsScreen(app, reader, { request: found.request, cursors: [] }, { heading });
  return "refused" in screen ? { body: heading } : screen;
}
