import { z } from "@hono/zod-openapi";
import { uniq } from "es-toolkit";
import type { InboxItem } from "../../app/inbox/items.ts";
import { MARKETPLACES, MESSAGE_KINDS } from "../../domain/marketplace.ts";
import { buyerWords } from "../../domain/replies/buyer-message.ts";
import type { State } from "../../domain/replies/lifecycle.ts";
import type { Flag } from "../../domain/replies/reasons.ts";
import { en } from "../../wording/en/index.ts";
import { shownQuote } from "../../wording/reasons.ts";
import { notFound } from "./context.ts";

/** What a waiting item and a found one have in common. */
export const ITEM_FIELDS = {
  id: z.string().describe("Opaque"),
  kind: z.enum(MESSAGE_KINDS),
  state: z.enum(Object.keys(en.states) as State[]),
  revision: z.int().describe("The draft's number, which a decision must name. 0 for an item that was never drafted"),
  shop: z.object({ id: z.int(), name: z.string() }),
  sku: z.string().nullable(),
  product: z.string(),
  rating: z.int().nullable(),
  buyer_name: z.string().describe("A first name, or empty"),
  written_at: z.iso.datetime(),
  text: z.string().describe("All of the buyer's words, a part on each line, with contacts hidden"),
  draft: z.string().nullable(),
  reply: z.string().nullable().describe("What stands on the marketplace"),
};

export const findingsSchema = z.array(z.object({ kind: z.string(), quote: z.string() }));

export const asFindings = (flags: readonly Flag[]) =>
  flags.map((flag) => ({ kind: flag.kind, quote: shownQuote(flag) }));

export const itemSchema = z
  .object({
    ...ITEM_FIELDS,
    marketplace: z.enum(MARKETPLACES),
    comment: z.string().describe("The main part of `text`"),
    tags: z.array(z.string()),
    pros: z.string(),
    cons: z.string(),
    photos: z.array(z.string()),
    reasons: z.array(z.enum(Object.keys(en.reasons))).describe("Why it waits for a person"),
    findings: findingsSchema.describe("The words behind the reasons"),
    urgent: z.boolean(),
    clean: z.boolean().describe("It has passed every check, and waits only because of a mode"),
    snoozed_until: z.iso.datetime().nullable(),
    edited_by: z.string().nullable().describe("A colleague who is changing the draft now"),
    actions: z.array(z.object({ id: z.string(), label: z.string() })).describe("Empty for a review or a question"),
  })
  .openapi("Item");

export type Item = z.infer<typeof itemSchema>;

export const FACT_SCOPES = ["product", "shop"] as const;

export const byItem = z.object({ id: z.string() });
export const seen = z.object({ revision: z.int32().min(0).describe("The revision that was read") });

export const pageOf = <Schema extends z.ZodType>(item: Schema) =>
  z.object({ items: z.array(item), next: z.string().nullable().describe("The `after` of the next page") });

export const itemId = (replyId: number) => `r${replyId}`;

export function replyIdOf(id: string): number {
  if (!/^r\d{1,15}$/.test(id)) throw notFound();
  return Number(id.slice(1));
}

export function asItem(item: InboxItem): Item {
  const { kind, state, revision, shop, product, rating, pros, cons, photos, draft, flags, urgent } = item;
  return {
    ...{ id: itemId(item.id), kind, state, revision, text: buyerWords(item), draft, reply: item.published },
    ...{ shop: { id: shop.id, name: shop.name }, marketplace: shop.marketplace, sku: item.productId, product },
    ...{ rating, buyer_name: item.buyerName, pros, cons, photos, written_at: item.writtenAt.toISOString() },
    comment: item.text,
    tags: [...item.tags],
    reasons: uniq(flags.map((flag) => flag.kind)),
    findings: asFindings(flags.filter(({ quote }) => quote)),
    urgent,
    clean: item.clean,
    snoozed_until: item.snoozedUntil?.toISOString() ?? null,
    edited_by: item.editedBy,
    actions: [],
  };
}
