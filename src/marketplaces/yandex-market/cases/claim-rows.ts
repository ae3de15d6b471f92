import { sumBy, uniq } from "es-toolkit";
import { z } from "zod";
import type { Price } from "../../../domain/cases/case.ts";
import { text, time } from "../../fields.ts";
import { hundredths, totalOf } from "../../sales-amounts.ts";
import { knownStatus } from "../../unreadable.ts";
import { offerId } from "../sales/orders.ts";
import { REFUND_STATUSES } from "../sales/returns.ts";
import { marketId } from "../schemas.ts";

/** FBY, FBS and Express have the first, and DBS the second. */
export const WAITING_STATUSES = ["PREMODERATION_DECISION_WAITING", "WAITING_FOR_DECISION"];
export const ROUBLES = "RUR";

const money = z
  .object({ value: hundredths, currencyId: z.string().regex(/^[A-Z]{3}$/) })
  .nullish()
  .catch(null);

/** Market calls it a decision even before there is one. It is the buyer's request for some units of an item. */
const entrySchema = z.object({
  returnItemId: marketId.nullish(),
  count: z.int().nullish(),
  comment: text,
  reasonType: text,
  subreasonType: text,
  decisionType: text.transform((type) => (type === "UNKNOWN" ? "" : type)),
  amount: money,
  images: z.array(text).nullish(),
});

export const listedSchema = z.object({ id: marketId, orderId: marketId, refundStatus: knownStatus(REFUND_STATUSES) });

export const returnSchema = listedSchema
  .extend({
    creationDate: time.nullish(),
    updateDate: time.nullish().catch(null),
    amount: money,
    items: z
      .array(z.object({ shopSku: offerId, count: z.int().positive(), decisions: z.array(entrySchema).nullish() }))
      .min(1),
  })
  .transform((row) => ({
    ...row,
    entries: row.items.flatMap(({ decisions }) => decisions ?? []),
    units: sumBy(row.items, ({ count }) => count),
  }));
export type ReturnRow = z.output<typeof returnSchema>;

/** Whether an entry's amount is for one unit or for all is not documented, so they are added up only for single units. */
export function priceOf({ amount, entries, units }: ReturnRow): Price | null {
  const parts = amount?.value ? [amount] : entries.length === units ? entries.map((entry) => entry.amount) : [];
  const [currency, another] = uniq(parts.map((part) => part?.currencyId));
  const total = totalOf(parts.map((part) => (part && part.value > 0 ? part.value : null)));
  return total && currency && !another ? { amount: total, currency: currency === ROUBLES ? "RUB" : currency } : null;
}

/** The ids that a decision names. None unless one decision for all of them would settle the whole claim. */
export function itemIdsOf({ items, entries }: ReturnRow): string[] {
  const covered = items.every(
    ({ count, decisions }) => sumBy(decisions ?? [], (entry) => entry.count ?? count) >= count,
  );
  const partlyDecided = uniq(entries.map(({ decisionType }) => decisionType)).length > 1;
  const ids = entries.flatMap(({ returnItemId }) => returnItemId ?? []);
  return covered && !partlyDecided && ids.length === entries.length ? uniq(ids) : [];
}
