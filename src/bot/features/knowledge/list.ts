import { FormattedString } from "@grammyjs/parse-mode";
import { chunk } from "es-toolkit";
import { z } from "zod";
import type { Shop } from "../../../app/access/rights.ts";
import type { Backend } from "../../../app/app.ts";
import { type FactPage, type Filter, type ListedFact, listFacts } from "../../../app/knowledge/facts/read-facts.ts";
import { ownShop, ownShops } from "../../../app/shops/find-shop.ts";
import { ENTRY_KINDS } from "../../../domain/knowledge/entry.ts";
import { STANDINGS } from "../../../domain/knowledge/standings.ts";
import { may } from "../../../domain/people.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { entryName, scopeText, standingText } from "../../../wording/knowledge.ts";
import { whole } from "../../../wording/numbers.ts";
import { defineInput } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features, Reader } from "../../features.ts";
import { keyboard, lines, pageButtons, type Screen, ticked } from "../../screen.ts";
import { ask, show } from "../../taps.ts";
import { FACT, FACT_PAGE } from "../../views/fact-text.ts";
import {
  ANY,
  addEntryButton,
  KNOWLEDGE_FILTER,
  KNOWLEDGE_PAGE,
  KNOWLEDGE_SEARCH,
  KNOWLEDGE_TABLE,
  partsOf,
  waitingButton,
} from "../../views/knowledge-buttons.ts";
import { fittedRows, LABEL_ROOM } from "../../views/shop-buttons.ts";

const WORDS = defineInput(
  { name: "knowledgeSearch", permission: "decide" },
  z.object({
    shopId: z.int().optional(),
    kind: z.enum(ENTRY_KINDS).optional(),
    standing: z.enum(STANDINGS).optional(),
  }),
);

const LONGEST_WORDS = 100;
const MOST_SHOPS = 60;
const NUMBERS_IN_ROW = 4;

// The words sought don't fit in a button, so a message's first line keeps them for its buttons.
const wordsLine = ({ words }: Filter) => words !== undefined && `🔎 ${words}`;
const wordsIn = (ctx: BotContext) => /^🔎 (.+)/u.exec(ctx.callbackQuery?.message?.text ?? "")?.[1];
const asWords = (typed: string) => oneLine(typed, LONGEST_WORDS) || undefined;

function filterOf(...[shopId, kind, standing]: ReturnType<typeof partsOf>): Filter {
  return {
    shopId: shopId || undefined,
    kind: kind === ANY ? undefined : kind,
    standing: standing === ANY ? undefined : standing,
  };
}

function entryLines({ t, member }: Reader, fact: ListedFact, namesShop: boolean) {
  const { standing } = fact;
  const isWaiting = standing === "doubted" || standing === "expired";
  return lines([
    FormattedString.b(`${entryName(t, fact)} · ${scopeText(t, fact)}`),
    namesShop && fact.shop,
    fact.question !== "" && FormattedString.i(oneLine(fact.question, 80)),
    oneLine(fact.answer, 140),
    isWaiting ? t.knowledge.list[standing] : standingText(t, fact, member.timeZone),
  ]);
}

function listScreen(reader: Reader, shops: Shop[], filter: Filter, found: FactPage): Screen {
  const { facts, total, page, more, doubted, missed } = found;
  const { t, member } = reader;
  const { list, plurals, standings } = t.knowledge;
  const { shopId, kind, standing, words } = filter;
  const isNarrowed = [shopId, kind, standing, words].some(Boolean);
  const shop = shops.find(({ id }) => id === shopId || shops.length === 1);
  const chosen = [shop?.name, kind && plurals[kind], standing && standings[standing]].filter(Boolean).join(" · ");
  const summary =
    total > 0 ? t.facts.title(whole(t, total)) : !missed && (isNarrowed ? list.nothingFound : t.facts.none);
  const items = facts.map(({ id, version }) => FACT.labelled(t.knowledge.number(id), "show", id, version));
  const pageData = (to: number) => KNOWLEDGE_PAGE.data(...partsOf(filter), to);
  return {
    body: lines(
      [
        lines([
          wordsLine(filter),
          chosen !== "" && FormattedString.b(`📚 ${chosen}`),
          missed && list.missed[missed.why](missed.id),
          summary,
        ]),
        ...facts.map((fact) => entryLines(reader, fact, !shop)),
      ],
      "\n\n",
    ),
    buttons: keyboard(
      ...chunk(items, NUMBERS_IN_ROW),
      ...pageButtons([], page, more, pageData).inline_keyboard,
      [
        missed?.why === "removed" &&
          FACT.labelled(t.knowledge.conflicts.open(missed.id), "show", missed.id, missed.version),
      ],
      [doubted > 0 && standing !== "doubted" && waitingButton(list.waiting(whole(t, doubted)), shopId)],
      [
        addEntryButton(list.add, { shopId, kind }),
        (total > 0 || isNarrowed) && KNOWLEDGE_SEARCH.labelled(list.search, ...partsOf(filter)),
        KNOWLEDGE_FILTER.labelled(list.filter, ...partsOf(filter)),
      ],
      [isNarrowed ? FACT_PAGE.labelled(list.reset, 0) : may(member, "manage") && KNOWLEDGE_TABLE.labelled(list.table)],
    ),
  };
}

/** A tap on a ticked choice clears it. */
function filterScreen({ t }: Reader, shops: Shop[], filter: Filter): Screen {
  const { list, plurals, standings } = t.knowledge;
  const choice = <Key extends keyof Filter>(key: Key, value: Filter[Key], label: string) => {
    const isOn = filter[key] === value;
    const next = { ...filter, [key]: isOn ? undefined : value };
    return KNOWLEDGE_PAGE.labelled(ticked(isOn, oneLine(label, LABEL_ROOM.wholeRow)), ...partsOf(next), 0);
  };
  const ofShops = shops.length > 1 ? [{ id: undefined, name: list.allShops }, ...shops.slice(0, MOST_SHOPS)] : [];
  const kinds = ENTRY_KINDS.map((kind) => choice("kind", kind, plurals[kind]));
  const states = STANDINGS.map((standing) => choice("standing", standing, standings[standing]));
  return {
    body: lines([wordsLine(filter), list.choose]),
    buttons: keyboard(
      ...chunk([...kinds, ...states], 2),
      ...fittedRows(ofShops.map(({ id, name }) => choice("shopId", id, name))),
      [KNOWLEDGE_PAGE.labelled(t.buttons.back, ...partsOf(filter), 0)],
    ),
  };
}

/** What the seller has taught the bot: the list, its filters and its search. */
export function listFeature(app: Backend, features: Features): void {
  async function showPage(ctx: BotContext, page: number, filter: Filter = {}): Promise<void> {
    const found = await listFacts(app, ctx.actor, page, filter);
    await show(ctx, listScreen(ctx, await ownShops(app, ctx.actor, "decide"), filter, found));
  }

  async function ownFilter(ctx: BotContext, parts: ReturnType<typeof partsOf>): Promise<Filter> {
    const filter = filterOf(...parts);
    if (filter.shopId) await ownShop(app, ctx.actor, filter.shopId, "decide");
    return filter;
  }

  const open = (ctx: BotContext, typed: string) => showPage(ctx, 0, { words: asWords(typed) });
  features.command({ name: "knowledge", permission: "decide", describe: (t) => t.commands.knowledge }, open);
  features.command({ name: "facts", permission: "decide" }, open);
  features.button(FACT_PAGE, (ctx, page) => showPage(ctx, page));
  features.button(KNOWLEDGE_PAGE, (ctx, shopId, kind, standing, page) =>
    showPage(ctx, page, { ...filterOf(shopId, kind, standing), words: wordsIn(ctx) }),
  );
  features.button(KNOWLEDGE_FILTER, async (ctx, ...parts) => {
    const filter = { ...(await ownFilter(ctx, parts)), words: wordsIn(ctx) };
    await show(ctx, filterScreen(ctx, await ownShops(app, ctx.actor, "decide"), filter));
  });
  features.button(KNOWLEDGE_SEARCH, async (ctx, ...parts) => {
    const { askWords: text, wordsHint: hint } = ctx.t.knowledge.list;
    await ask(app, ctx, WORDS, await ownFilter(ctx, parts), { text, hint });
  });
  features.input(WORDS, (ctx, typed, filter) => showPage(ctx, 0, { ...filter, words: asWords(typed) }));
}
