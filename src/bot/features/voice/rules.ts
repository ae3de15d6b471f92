import { chunk } from "es-toolkit";
import { z } from "zod";
import type { Shop } from "../../../app/access/rights.ts";
import type { Backend } from "../../../app/app.ts";
import {
  clearProductModes,
  listedProduct,
  listProductRules,
  type ProductList,
  searchProducts,
  setProductMode,
  setRatingMode,
} from "../../../app/knowledge/voice/rules.ts";
import { seenRule } from "../../../app/knowledge/voice/seen.ts";
import { MODES, type Mode } from "../../../domain/shops.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import type { Product } from "../../../domain/voice/products.ts";
import { STARS, voiceIn } from "../../../domain/voice/voice.ts";
import type { Messages } from "../../../wording/messages.ts";
import { defineButton, defineInput, seenPart, wholeNumber } from "../../actions.ts";
import type { Features, Reader } from "../../features.ts";
import { keyboard, lines, pageButtons, type Screen, ticked } from "../../screen.ts";
import { ask, refuse, say, show } from "../../taps.ts";
import { confirmReset, inShop, MODE, owners, page, showChanged, starsPart, stepPart } from "./frame.ts";

const CHOICES = ["shop", ...MODES] as const;
type Choice = (typeof CHOICES)[number];
const choicePart = z.enum(CHOICES);
const modeOf = (choice: Choice) => (choice === "shop" ? undefined : choice);

export const RATING_RULES = defineButton(owners("ratingRules"), wholeNumber);
const RATING = defineButton(owners("ratingRule"), wholeNumber, starsPart);
const SET_RATING = defineButton(owners("ratingRuleSet"), wholeNumber, starsPart, choicePart, seenPart);
export const PRODUCT_RULES = defineButton(owners("productRules"), wholeNumber, wholeNumber);
const PRODUCT = defineButton(owners("productRule"), wholeNumber, wholeNumber, wholeNumber);
const SET_PRODUCT = defineButton(owners("productRuleSet"), wholeNumber, wholeNumber, wholeNumber, choicePart, seenPart);
const RESET = defineButton(owners("productRulesReset"), wholeNumber, stepPart, seenPart);
const FIND = defineButton(owners("productFind"), wholeNumber);
const QUERY = defineInput(owners("productFind"), z.object({ shopId: z.int() }));

function choiceName({ voice: { mode: t } }: Messages, shop: Shop, mode?: Mode): string {
  return mode ? t.names[mode] : `${t.asShop} (${t.names[shop.mode].toLowerCase()})`;
}

/** The choice of a mode for one rating or product, with what each would do. */
function choiceScreen(
  t: Messages,
  shop: Shop,
  subject: string,
  rule: Mode | undefined,
  data: (choice: Choice, seen: string) => string,
  back: string,
): Screen {
  const { names, about, asShop, clean } = t.voice.mode;
  const mode = rule ?? shop.mode;
  const label = (choice: Choice) => ticked(modeOf(choice) === rule, choice === "shop" ? asShop : names[choice]);
  return {
    body: page(subject, shop, `${choiceName(t, shop, rule)}: ${about[mode]}.`, clean),
    buttons: keyboard(
      ...CHOICES.map((choice) => [{ text: label(choice), callback_data: data(choice, seenRule(shop, rule)) }]),
      [{ text: t.buttons.back, callback_data: back }],
    ),
  };
}

const ratingScreen = (t: Messages, stars: number) => (shop: Shop) => {
  const data = (choice: Choice, seen: string) => SET_RATING.data(shop.id, stars, choice, seen);
  const subject = `${t.voice.mode.ratings}: ${stars}★`;
  return choiceScreen(t, shop, subject, voiceIn(shop).ratingModes[stars], data, RATING_RULES.data(shop.id));
};

function productName(t: Messages, { productId, title }: Product): string {
  return `${oneLine(title, 70) || t.voice.mode.unknownProduct} · ${oneLine(productId, 40)}`;
}

function productScreen(
  t: Messages,
  shop: Shop,
  product: Product,
  rule: Mode | undefined,
  at: [list: number, place: number],
) {
  const data = (choice: Choice, seen: string) => SET_PRODUCT.data(shop.id, ...at, choice, seen);
  return choiceScreen(t, shop, productName(t, product), rule, data, PRODUCT_RULES.data(shop.id, 0));
}

function listed(t: Messages, shop: Shop, { id, products }: ProductList) {
  const rows = products.map(
    (product, place) =>
      `${place + 1}. ${productName(t, product)}${product.mode ? `\n→ ${t.voice.mode.names[product.mode]}` : ""}`,
  );
  const numbers = products.map((_, place) => PRODUCT.labelled(`${place + 1}`, shop.id, id, place));
  return { rows: lines([...rows, `\n${t.voice.mode.found}`]), numbers: chunk(numbers, 4) };
}

async function productsScreen(app: Backend, { t, actor }: Reader, shop: Shop, at: number): Promise<Screen> {
  const { mode } = t.voice;
  const { seen, ...list } = await listProductRules(app, actor, shop.id, at);
  const { rows, numbers } = listed(t, shop, list);
  const any = list.products.length > 0;
  return {
    body: page(mode.products, shop, mode.aboutRules, any ? rows : mode.noRules),
    buttons: keyboard(
      ...numbers,
      ...pageButtons([], at, list.more, (other) => PRODUCT_RULES.data(shop.id, other)).inline_keyboard,
      [FIND.labelled(mode.find, shop.id), any && RESET.labelled(t.voice.reset, shop.id, "ask", seen)],
      [MODE.labelled(t.buttons.back, shop.id)],
    ),
  };
}

/** Modes for one rating or one product. */
export function rulesFeature(app: Backend, features: Features): void {
  features.button(
    RATING_RULES,
    inShop(app, (ctx, shop) => {
      const { t } = ctx;
      const rows = STARS.map((stars) => `${stars}★ ${choiceName(t, shop, voiceIn(shop).ratingModes[stars])}`);
      return show(ctx, {
        body: page(t.voice.mode.ratings, shop, t.voice.mode.aboutRules, lines(rows)),
        buttons: keyboard(
          STARS.map((stars) => RATING.labelled(`${stars}★`, shop.id, stars)),
          [MODE.labelled(t.buttons.back, shop.id)],
        ),
      });
    }),
  );
  features.button(
    RATING,
    inShop(app, (ctx, shop, stars) => show(ctx, ratingScreen(ctx.t, stars)(shop))),
  );
  features.button(
    SET_RATING,
    inShop(app, async (ctx, { id }, stars, choice, seen) =>
      showChanged(
        ctx,
        await setRatingMode(app, ctx.actor, id, stars, seen, modeOf(choice)),
        ratingScreen(ctx.t, stars),
      ),
    ),
  );

  features.button(
    PRODUCT_RULES,
    inShop(app, async (ctx, shop, at) => show(ctx, await productsScreen(app, ctx, shop, at))),
  );
  features.button(
    RESET,
    inShop(app, async (ctx, { id }, step, seen) =>
      step === "yes"
        ? showChanged(ctx, await clearProductModes(app, ctx.actor, id, seen), (shop) =>
            productsScreen(app, ctx, shop, 0),
          )
        : confirmReset(ctx, ctx.t.voice.mode.products, RESET.data(id, "yes", seen), PRODUCT_RULES.data(id, 0)),
    ),
  );

  features.button(
    FIND,
    inShop(app, (ctx, shop) => {
      const { mode, cancelHint } = ctx.t.voice;
      return ask(
        app,
        ctx,
        QUERY,
        { shopId: shop.id },
        { text: `${mode.askProduct} ${cancelHint}`, hint: mode.productHint },
      );
    }),
  );
  features.input(QUERY, (ctx, query, { shopId }) =>
    inShop(app, async (_, shop) => {
      const { t } = ctx;
      const { mode, again } = t.voice;
      const list = await searchProducts(app, ctx.actor, shop.id, query);
      const [first, second] = list.products;
      if (!first) return say(ctx, { body: lines([mode.notFound, again]) }).then(() => "again");
      if (!second) return say(ctx, productScreen(t, shop, first, first.mode, [list.id, 0]));
      const { rows, numbers } = listed(t, shop, list);
      return say(ctx, {
        body: page(mode.products, shop, rows, list.more && mode.moreFound),
        buttons: keyboard(...numbers, [
          FIND.labelled(mode.find, shop.id),
          PRODUCT_RULES.labelled(t.buttons.back, shop.id, 0),
        ]),
      });
    })(ctx, shopId),
  );

  features.button(
    PRODUCT,
    inShop(app, async (ctx, shop, ...at) => {
      const found = await listedProduct(app, ctx.actor, shop.id, ...at);
      if (!found) return refuse(ctx, ctx.t.refusals.stale_button);
      return show(ctx, productScreen(ctx.t, shop, found.product, found.mode, at));
    }),
  );
  features.button(
    SET_PRODUCT,
    inShop(app, async (ctx, { id }, list, place, choice, seen) => {
      const found = await listedProduct(app, ctx.actor, id, list, place);
      if (!found) return refuse(ctx, ctx.t.refusals.stale_button);
      const changed = await setProductMode(app, ctx.actor, id, found.product, seen, modeOf(choice));
      if (changed.full) return refuse(ctx, ctx.t.voice.mode.tooMany);
      return showChanged(ctx, changed, async (shop) =>
        productScreen(ctx.t, shop, found.product, (await listedProduct(app, ctx.actor, id, list, place))?.mode, [
          list,
          place,
        ]),
      );
    }),
  );
}
