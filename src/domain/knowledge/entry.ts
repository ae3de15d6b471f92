import type { Fact } from "../facts/fact.ts";

export const ENTRY_KINDS = ["fact", "advice", "action", "recommendation"] as const;
export type EntryKind = (typeof ENTRY_KINDS)[number];

/** Code places these in a reply word for word, and no gate judges their promises. Only an owner may declare one. */
export const isPlaced = ({ kind }: { kind: EntryKind }) => kind === "action" || kind === "recommendation";

/** What an entry is about. At most one is set, and with none it is about the whole shop. */
export interface Scope {
  productId: string | null;
  brand: string | null;
  category: string | null;
}

export const WHOLE_SHOP: Scope = { productId: null, brand: null, category: null };

/** Lower for an entry about fewer products. */
export function breadthOf({ productId, brand, category }: Scope): number {
  if (productId !== null) return 0;
  return (brand ?? category) === null ? 2 : 1;
}

/** A piece of the seller's knowledge. `answer` is its text, and `question` is empty unless it answers one. */
export interface NewEntry extends Fact, Scope {
  kind: EntryKind;
  topic: string | null;
  article: string | null;
}

/** Another entry as it was worded then, or a passage of a product's card. */
export type Conflict = { entryId: number; version: number } | { product: string; passage: string };

/** An entry as drafting gets it. */
export interface Entry extends NewEntry {
  id: number;
  answerVersion: number;
  conflicts: Conflict[];
  /** It waits for a person's word, and is given only so that what it contradicts is not used either. */
  doubted: boolean;
}
