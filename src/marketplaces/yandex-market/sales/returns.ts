import { sumBy, uniq } from "es-toolkit";
import { z } from "zod";
import { addDays, type Days } from "../../../domain/days.ts";
import type { SalesLine } from "../../../domain/sales/line.ts";
import { text, time } from "../../fields.ts";
import { BadAnswer, MarketplaceError } from "../../marketplace.ts";
import { withQuantity } from "../../sales-amounts.ts";
import { type Listed, moscowSpan } from "../../sales-rounds.ts";
import { parseRows, type RowTraits, timeAt, undecidedIn } from "../../sales-rows.ts";
import { fieldOf, idAt, knownStatus } from "../../unreadable.ts";
import { type Lists, NAME } from "../api.ts";
import { marketId } from "../schemas.ts";
import { returnsOf, type SalesApi, SHOPS } from "./api.ts";
import { findOrders, linesOf, type Order, offerId } from "./orders.ts";

const REFUNDED = ["REFUNDED", "REFUNDED_WITH_BONUSES", "REFUNDED_BY_SHOP"];
/** The empty status is that of a return that gives none. */
const UNDECIDED = [
  "",
  "STARTED_BY_USER",
  "WAITING_FOR_DECISION",
  "DECISION_MADE",
  "REFUND_IN_PROGRESS",
  "PREMODERATION_DISPUTE",
  "PREMODERATION_DECISION_WAITING",
  "PREMODERATION_DECISION_MADE",
  "PREMODERATION_SELECT_DELIVERY",
];
const NOT_REFUNDED = ["FAILED", "CANCELLED", "REJECTED", "COMPLETE_WITHOUT_REFUND"];
export const REFUND_STATUSES = [...UNDECIDED, ...REFUNDED, ...NOT_REFUNDED].filter(Boolean);
/** Decisions under which the return's own status says whether the unit was refunded. */
const REFUND = ["", "FAST_REFUND_MONEY", "REFUND_MONEY", "REFUND_MONEY_INCLUDING_SHIPMENT", "OTHER_DECISION"];
/** Decisions after which the buyer doesn't get a unit's price back. */
const NO_REFUND = ["REPAIR", "REPLACE", "SEND_TO_EXAMINATION", "DECLINE_REFUND", "PARTIAL_MONEY_REFUND"];

const itemSchema = z.object({
  shopSku: offerId,
  count: z.int().nonnegative(),
  decisions: z
    .array(z.object({ count: z.int().nullish(), decisionType: knownStatus([...REFUND, ...NO_REFUND]) }))
    .nullish(),
});

const refundSchema = z.object({
  id: marketId,
  orderId: marketId,
  returnType: knownStatus(["RETURN"]),
  refundStatus: knownStatus(REFUNDED),
  creationDate: time,
  items: z.array(itemSchema),
});

const returnIn = (statuses: string[]) =>
  z.object({ returnType: z.literal("RETURN"), refundStatus: text.pipe(z.enum(statuses)) });

/** Null for what is rightly no line. */
const returnSchema = z.union([
  z.object({ returnType: z.literal("UNREDEEMED") }).transform(() => null),
  returnIn([...UNDECIDED, ...NOT_REFUNDED]).transform(() => null),
  refundSchema,
]);

const TRAITS: RowTraits = { id: (row) => idAt(row, "id"), times: (row) => [timeAt(row, "creationDate")] };

const campaignSchema = z.object({ id: marketId, placementType: text, apiAvailability: text });

/** The campaigns still to be read, and the place in the first one's list. */
export const returnsPage = z.object({ campaigns: z.array(marketId), token: z.string().optional() });
type Page = z.output<typeof returnsPage>;

/** The campaigns whose returns can be listed. */
export async function openCampaigns(api: Lists, rate = SHOPS.rate): Promise<string[]> {
  const campaigns = z.array(campaignSchema).safeParse(await api.rows({ ...SHOPS, rate }, {}));
  if (!campaigns.success) throw new BadAnswer(NAME, SHOPS.path, 200, fieldOf(campaigns.error));
  return campaigns.data
    .filter(
      ({ placementType, apiAvailability }) => placementType !== "LAAS" && ["", "AVAILABLE"].includes(apiAvailability),
    )
    .map(({ id }) => id);
}

export const noOpenCampaign = () =>
  new MarketplaceError("token", "Yandex Market has switched off the API of every shop");

const unitsRefunded = ({ count, decisions }: z.output<typeof itemSchema>) =>
  count - sumBy(decisions ?? [], (one) => (NO_REFUND.includes(one.decisionType) ? (one.count ?? 1) : 0));

/** Priced as the sale was, since a refund's own amount may include the postage and leave out points. */
function returnLines(back: z.output<typeof refundSchema>, order: Order | undefined): SalesLine[] {
  return uniq(back.items.map(({ shopSku }) => shopSku)).flatMap((sku): SalesLine[] => {
    const quantity = sumBy(back.items, (item) => (item.shopSku === sku ? unitsRefunded(item) : 0));
    if (quantity <= 0) return [];
    const own = { kind: "return", lineId: `${back.id}/${sku}`, status: "sold", occurredAt: back.creationDate } as const;
    if (!order) {
      const unknown = { product: "", category: "", customerId: null, paid: null, price: null, payout: null };
      return [{ ...own, ...unknown, orderId: back.orderId, sku, quantity, orderedAt: null, source: "api" }];
    }
    const sale = linesOf(order).find((line) => line.sku === sku);
    return sale && sale.status !== "cancelled" ? [{ ...withQuantity(sale, quantity), ...own }] : [];
  });
}

export async function changedReturns(api: SalesApi, days: Days, page: Page | undefined): Promise<Listed<Page>> {
  const campaigns = page?.campaigns ?? (await openCampaigns(api));
  const [campaignId, ...rest] = campaigns;
  if (!campaignId) throw noOpenCampaign();
  // A day more at each end: neither the dates' zone nor whether they are included is documented.
  const filter = { type: "RETURN", fromDate: addDays(days.from, -1), toDate: addDays(days.to, 1) };
  const { rows: given, nextPage: token } = await api.page(returnsOf(campaignId), filter, page?.token);

  const span = moscowSpan(days);
  const { rows, ...parsed } = parseRows(returnSchema, given, TRAITS, span);
  const read = { ...parsed, undecided: undecidedIn(returnIn(UNDECIDED), given, TRAITS, span) };
  const refunded = rows.filter((row) => row !== null);
  const orders = await findOrders(
    api,
    refunded.map(({ orderId }) => orderId),
  );
  const lines = refunded.flatMap((back) => returnLines(back, orders.get(back.orderId)));
  if (token) return { lines, ...read, nextPage: { campaigns, token } };
  return { lines, ...read, nextPage: rest.length > 0 ? { campaigns: rest } : undefined };
}
