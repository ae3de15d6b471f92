import { z } from "zod";
import { productReference } from "../../app/knowledge/facts/products.ts";
import type { Filter } from "../../app/knowledge/facts/read-facts.ts";
import { ENTRY_KINDS, type EntryKind } from "../../domain/knowledge/entry.ts";
import { STANDINGS } from "../../domain/knowledge/standings.ts";
import { TOPICS, type Topic } from "../../domain/replies/classification.ts";
import { defineButton, wholeNumber } from "../actions.ts";

const deciders = (name: string) => ({ name, permission: "decide" }) as const;

/** Stands for a part that is not chosen. */
export const ANY = "any";
/** In place of a product, for an entry about the whole shop. */
export const NO_PRODUCT = "shop";

const oneOf = <const Value extends string>(values: readonly Value[]) => z.string().pipe(z.enum([ANY, ...values]));

/** The shop, or 0 for all of the person's; the kind; the standing. */
const filterParts = [wholeNumber, oneOf(ENTRY_KINDS), oneOf(STANDINGS)] as const;
export const KNOWLEDGE_PAGE = defineButton(deciders("knowledge"), ...filterParts, wholeNumber);
export const KNOWLEDGE_FILTER = defineButton(deciders("knowledgeFilter"), ...filterParts);
export const KNOWLEDGE_SEARCH = defineButton(deciders("knowledgeSearch"), ...filterParts);
export const KNOWLEDGE_TABLE = defineButton({ name: "knowledgeTable", permission: "manage" });

export const partsOf = ({ shopId, kind, standing }: Filter) => [shopId ?? 0, kind ?? ANY, standing ?? ANY] as const;

export const waitingButton = (label: string, shopId?: number) =>
  KNOWLEDGE_PAGE.labelled(label, ...partsOf({ shopId, standing: "doubted" }), 0);

/** The shop, or 0 to ask; the kind; the product; the topic. */
export const ADD_ENTRY = defineButton(deciders("teach"), wholeNumber, oneOf(ENTRY_KINDS), z.string(), oneOf(TOPICS));
export const EDIT_ENTRY = defineButton(deciders("entryEdit"), wholeNumber);

export interface Preset {
  shopId?: number;
  kind?: EntryKind;
  /** Null is the whole shop. */
  productId?: string | null;
  topic?: Topic;
}

/** Opens the form for a new entry in a private chat. It asks only for what is not preset. */
export function addEntryButton(label: string, { shopId = 0, kind, productId, topic }: Preset = {}) {
  const product = productId === undefined ? ANY : productId === null ? NO_PRODUCT : productReference(productId);
  return ADD_ENTRY.labelled(label, shopId, kind ?? ANY, product, topic ?? ANY);
}
