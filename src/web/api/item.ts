import { z } from "@hono/zod-openapi";
import { compact, uniq } from "es-toolkit";
import type { CaseItem } from "../../app/inbox/case-items.ts";
import type { InboxItem } from "../../app/inbox/items.ts";
import { CASE_KINDS } from "../../domain/cases/case.ts";
import { EFFECTS } from "../../domain/claims/claim.ts";
import { MARKETPLACES, MESSAGE_KINDS } from "../../domain/marketplace.ts";
import { buyerWords } from "../../domain/replies/buyer-message.ts";
import { isOneOf, type State, WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import type { Flag } from "../../domain/replies/reasons.ts";
import { actionLabel, decisionLabel } from "../../wording/cases.ts";
import { en } from "../../wording/en/index.ts";
import type { Messages } from "../../wording/messages.ts";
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

const bounds = { min: z.number(), max: z.number() };

const actionSchema = z.object({
  id: z.string().describe("The marketplace's own"),
  label: z.string().describe("What it does and costs"),
  name: z.string().describe("The marketplace's own, or empty"),
  effect: z.enum(EFFECTS).describe("What it does, by the same name on every marketplace"),
  comment: z
    .object({ required: z.boolean(), ...bounds })
    .nullable()
    .describe("Null if it takes none"),
  reasons: z.array(z.object({ id: z.string(), label: z.string() })).describe("If there are several, one must be given"),
  amount: z.object(bounds).nullable().describe("Null if it takes none"),
});

export const itemSchema = z
  .object({
    ...ITEM_FIELDS,
    kind: z.enum([...MESSAGE_KINDS, ...CASE_KINDS]),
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
    deadline: z
      .object({ at: z.iso.datetime(), confirmed: z.boolean().describe("The marketplace itself states it") })
      .nullable()
      .describe("Of a chat or a claim"),
    price: z.object({ amount: z.number(), currency: z.string() }).nullable().describe("What a claim asks back"),
    cabinet_only: z.boolean().describe("A claim that the marketplace lets be decided only in its cabinet"),
    actions: z.array(actionSchema).describe("What can be decided on a claim now. Empty for anything else"),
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

export const caseItemId = (caseId: number) => `c${caseId}`;

/** Undefined for the id of anything but a chat or a claim. */
export const caseIdOf = (id: string) => (/^c\d{1,15}$/.test(id) ? Number(id.slice(1)) : undefined);

function commonFields(item: InboxItem | CaseItem) {
  const { kind, state, revision, shop, product, draft, flags, urgent } = item;
  return {
    ...{ kind, state, revision, draft, urgent, comment: item.text, written_at: item.writtenAt.toISOString() },
    ...{ shop: { id: shop.id, name: shop.name }, marketplace: shop.marketplace, sku: item.productId, product },
    reasons: uniq(flags.map((flag) => flag.kind)),
    findings: asFindings(flags.filter(({ quote }) => quote)),
    snoozed_until: item.snoozedUntil?.toISOString() ?? null,
    edited_by: item.editedBy,
  };
}

function asReplyItem(item: InboxItem): Item {
  const { rating, pros, cons, photos, clean } = item;
  return {
    ...{ id: itemId(item.id), ...commonFields(item), text: buyerWords(item), reply: item.published },
    ...{ rating, buyer_name: item.buyerName, pros, cons, photos, tags: [...item.tags], clean },
    ...{ deadline: null, price: null, cabinet_only: false, actions: [] },
  };
}

function asCaseItem(t: Messages, item: CaseItem): Item {
  const { claim, deadline, state } = item;
  const price = claim?.price ?? null;
  const offered = isOneOf(state, WITH_PERSON) ? (claim?.actions ?? []) : [];
  const decided = claim?.decision && !isOneOf(state, WITH_PERSON) ? decisionLabel(t, claim.decision, claim) : null;
  return {
    ...{ id: caseItemId(item.id), ...commonFields(item), text: item.text || (claim?.reason ?? "") },
    ...{ rating: null, buyer_name: "", pros: "", cons: "", photos: [], tags: compact([claim?.reason]), clean: false },
    reply: claim ? decided : state === "published" ? item.draft : null,
    deadline: deadline && { at: deadline.at.toISOString(), confirmed: deadline.source === "stated" },
    price: price && { amount: price.amount / 100, currency: price.currency },
    cabinet_only: claim?.cabinetOnly ?? false,
    actions: offered.map((action) => ({
      ...{
        id: action.id,
        label: actionLabel(t, action, price),
        name: action.name,
        effect: action.effect,
        comment: action.comment ?? null,
      },
      reasons: action.reasons.map(({ id, name }) => ({ id, label: name || id })),
      amount: action.amount ? { min: action.amount.min / 100, max: action.amount.max / 100 } : null,
    })),
  };
}

export const asItem = (t: Messages, item: InboxItem | CaseItem) =>
  "claim" in item ? asCaseItem(t, item) : asReplyItem(item);
