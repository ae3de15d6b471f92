import { z } from "zod";
import type { Backend } from "../../app/app.ts";
import { ownShops } from "../../app/shops/find-shop.ts";
import { defineInput } from "../actions.ts";
import type { BotContext } from "../context.ts";
import type { Features } from "../features.ts";
import { findSearch, type SavedSearch } from "../store/searches.ts";
import { ask, refuse, show } from "../taps.ts";
import { CHOOSE, FILTER, filterScreen, forDeciders, NAME_PRODUCT, optionsOf, PAGE } from "./search/filters.ts";
import { resultsScreen } from "./search/results.ts";

const WORDS = defineInput(forDeciders("searchWords"), z.object({}));
const PRODUCT = defineInput(forDeciders("searchProduct"), z.object({ searchId: z.int() }));

/** `/search`: its words, filters and pages. */
export function searchFeature(app: Backend, features: Features): void {
  async function showResults(ctx: BotContext, search: Parameters<typeof resultsScreen>[2], page = 0) {
    const screen = await resultsScreen(app, ctx, search, { page });
    if (!("refused" in screen)) return show(ctx, screen);
    await refuse(ctx, ctx.t.search.refusals[screen.refused]);
    return "again";
  }

  async function withSearch(ctx: BotContext, id: number, use: (search: SavedSearch) => Promise<unknown>) {
    const search = await findSearch(app, ctx.member.id, id);
    return search ? use(search) : refuse(ctx, ctx.t.refusals.stale_button);
  }

  const start = (ctx: BotContext, words: string) => showResults(ctx, { request: { words }, cursors: [] });
  const shopsOf = ({ actor }: BotContext) => ownShops(app, actor, "decide");

  features.command({ ...forDeciders("search"), describe: (t) => t.search.command }, (ctx, words) =>
    words ? start(ctx, words) : ask(app, ctx, WORDS, {}, { text: ctx.t.search.ask, hint: ctx.t.search.hint }),
  );
  features.input(WORDS, start);
  features.button(PAGE, (ctx, id, page) => withSearch(ctx, id, (search) => showResults(ctx, search, page)));
  features.button(FILTER, (ctx, id, filter) =>
    withSearch(ctx, id, async (search) => show(ctx, filterScreen(ctx.t, search, filter, await shopsOf(ctx)))),
  );
  features.button(CHOOSE, (ctx, id, filter, key) =>
    withSearch(ctx, id, async (search) => {
      const option = optionsOf(ctx.t, filter, await shopsOf(ctx)).find((one) => one.key === key);
      if (!option) return refuse(ctx, ctx.t.refusals.stale_button);
      return showResults(ctx, { ...search, request: { ...search.request, ...option.change } });
    }),
  );
  features.button(NAME_PRODUCT, (ctx, searchId) =>
    withSearch(ctx, searchId, () =>
      ask(app, ctx, PRODUCT, { searchId }, { text: ctx.t.search.askProduct, hint: ctx.t.search.productHint }),
    ),
  );
  // The results are a new message, so the earlier one keeps its own search.
  features.input(PRODUCT, (ctx, product, { searchId }) =>
    withSearch(ctx, searchId, ({ request }) => showResults(ctx, { request: { ...request, product }, cursors: [] })),
  );
}
