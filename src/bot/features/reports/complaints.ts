import { FormattedString } from "@grammyjs/parse-mode";
import type { Shop } from "../../../app/access/rights.ts";
import { type QuotedProduct, type Worst, worstProducts } from "../../../app/analytics/reports/complaints.ts";
import { SPIKE_FOUND, spikeView } from "../../../app/analytics/reports/spikes.ts";
import { WORST_OF_WEEK } from "../../../app/analytics/reports/subscriptions.ts";
import type { Backend } from "../../../app/app.ts";
import type { Ratings } from "../../../domain/reports/spike.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { reasonsText } from "../../../wording/case-reports.ts";
import { dayAndTime } from "../../../wording/dates.ts";
import type { Messages } from "../../../wording/messages.ts";
import { share, whole } from "../../../wording/numbers.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features, Reader } from "../../features.ts";
import { keyboard, lines } from "../../screen.ts";
import { say, show } from "../../taps.ts";
import { shopChoices } from "./buttons.ts";

/** A shop or 0 for all, and the page of the shops' buttons. */
const WORST = defineButton({ name: "worst", permission: "see" }, wholeNumber, wholeNumber);
/** The same as a new message, under an alert that must stay. */
const WORST_OF_SHOP = defineButton({ name: "worstOf", permission: "see" }, wholeNumber);

/** Nine products with two quotes each fit in one message. */
const LONGEST = { title: 50, id: 20, shop: 20, quote: 120, reasons: 150, message: 4096 };

function productBlock(t: Messages, { productId, title, quotes }: QuotedProduct, figures: string, shop?: string) {
  const id = oneLine(productId, LONGEST.id);
  const name = title ? `${oneLine(title, LONGEST.title)} (${id})` : t.reports.worst.product(id);
  const quoted = quotes.map(({ rating, words }) => `${rating ? `${rating}★ ` : ""}${oneLine(words, LONGEST.quote)}`);
  return lines([
    shop ? `${name} · ${oneLine(shop, LONGEST.shop)}` : name,
    FormattedString.i(figures),
    quoted.length > 0 && FormattedString.blockquote(quoted.join("\n")),
  ]);
}

/** With as many of its products as fit in `room`. */
function claimsSection(t: Messages, { claims, reasons, products }: Worst["returned"], room: number, only?: Shop) {
  const { complaints: words } = t.caseReports;
  const why = (given: typeof reasons) => oneLine(reasonsText(t, given), LONGEST.reasons);
  let section = lines([FormattedString.b(words.title(whole(t, claims))), why(reasons)]);
  for (const product of products) {
    const figures = `${words.beside(whole(t, product.claims), whole(t, product.complaints))}\n${why(product.reasons)}`;
    const longer = lines([section, productBlock(t, product, figures, only ? undefined : product.shop)]);
    if (longer.text.length > room) break;
    section = longer;
  }
  return section;
}

function worstText({ t, member }: Reader, worst: Worst, only?: Shop) {
  const { since, reviews, complaints, unexplained, causes, returned } = worst;
  const { worst: words } = t.reports;
  const top = lines([
    FormattedString.b(`${words.title} · ${oneLine(only?.name ?? t.reports.allShops, 60)}`),
    words.since(dayAndTime(since, member.timeZone)),
    complaints === 0 ? words.none : words.total(whole(t, complaints), whole(t, reviews)),
    unexplained > 0 && words.unexplained(whole(t, unexplained)),
  ]);
  const titles = { ...words.causes, unclassified: t.shopHistory.unclassified };
  const sections = causes
    .filter((section) => section.complaints > 0)
    .map((section) =>
      lines([
        FormattedString.b(`${titles[section.cause]}: ${whole(t, section.complaints)}`),
        ...section.products.map((product) => {
          const figures = words.share(whole(t, product.complaints), whole(t, product.reviews));
          return productBlock(t, product, figures, only ? undefined : product.shop);
        }),
      ]),
    );
  const ofReviews = lines([top, ...sections], "\n\n");
  const room = LONGEST.message - ofReviews.text.length - 2;
  return lines([ofReviews, returned.claims > 0 && claimsSection(t, returned, room, only)], "\n\n");
}

/** The week's worst products, and the alert for a spike. */
export function complaintsFeature(app: Backend, features: Features): void {
  async function worstScreen(reader: Reader, shopId = 0, page = 0) {
    const { t, actor } = reader;
    const worst = await worstProducts(app, actor, shopId || undefined);
    const { scope } = worst;
    if (scope.ids.length === 0) return { body: t.status.noShops, complaints: 0 };
    return {
      body: worstText(reader, worst, scope.only),
      buttons: keyboard(...shopChoices(t, scope, page, WORST.data)),
      complaints: worst.complaints + worst.returned.claims,
    };
  }

  async function present(how: typeof show, ctx: BotContext, shopId?: number, page?: number): Promise<void> {
    await how(ctx, await worstScreen(ctx, shopId, page));
  }

  features.command({ name: "worst", permission: "see", describe: (t) => t.reports.commands.worst }, (ctx) =>
    present(say, ctx),
  );
  features.button(WORST, (ctx, shopId, page) => present(show, ctx, shopId, page));
  features.button(WORST_OF_SHOP, (ctx, shopId) => present(say, ctx, shopId));
  features.notice(WORST_OF_WEEK, async (reader) => {
    const screen = await worstScreen(reader);
    return screen.complaints ? screen : undefined;
  });

  features.notice(SPIKE_FOUND, async ({ t, actor }, spike) => {
    const view = await spikeView(app, actor, spike);
    const { spike: words } = t.reports;
    const shareOf = ({ low, all }: Ratings) => share(t, low, all) ?? "—";
    const others = view.others.map(({ productId }) => productId);
    return {
      body: lines(
        [
          FormattedString.b(words.title(oneLine(view.shop, 60))),
          ...view.products.map((one) => productBlock(t, one, words.change(shareOf(one.recent), shareOf(one.before)))),
          others.length > 0 && `${t.reports.andMore(others.length)} (${oneLine(others.join(", "), 1000)})`,
        ],
        "\n\n",
      ),
      buttons: keyboard([WORST_OF_SHOP.labelled(words.worst, spike.shopId)]),
    };
  });
}
