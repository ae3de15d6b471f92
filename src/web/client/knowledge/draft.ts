// An entry while it is being written.

import { ENTRY_KINDS, type EntryKind, isPlaced } from "../../../domain/knowledge/entry.ts";
import { may } from "../../../domain/people.ts";
import type { Person } from "../../api/account.ts";
import type { EntryInput } from "../../api/knowledge/changes.ts";
import type { Entry } from "../../api/knowledge/entry.ts";

const SCOPES = ["sku", "brand", "category"] as const;

export interface Draft extends Record<"text" | "question" | "topic" | "article", string> {
  shop: number | null;
  kind: EntryKind;
  scope: "shop" | (typeof SCOPES)[number];
  /** The article, the brand or the category. */
  about: string;
}

export const kindsFor = (person: Person) => ENTRY_KINDS.filter((kind) => may(person, "manage") || !isPlaced({ kind }));

export function draftOf(entry: Entry): Draft {
  const { kind, text, question, topic, article } = entry;
  const scope = SCOPES.find((name) => entry[name] !== null);
  return {
    ...{ shop: entry.shop.id, kind, text, question, topic: topic ?? "", article: article ?? "" },
    ...{ scope: scope ?? "shop", about: (scope && entry[scope]) ?? "" },
  };
}

/** It starts from the filters in the URL. Of several shops, none is chosen unless they name one. */
export function newDraft(person: Person, filter: (name: string) => string): Draft {
  const { shops } = person;
  return {
    shop: shops.find(({ id }) => shops.length === 1 || `${id}` === filter("shop"))?.id ?? null,
    kind: kindsFor(person).find((kind) => kind === filter("kind")) ?? "fact",
    ...{ scope: filter("sku") ? "sku" : "shop", about: filter("sku"), topic: filter("topic") },
    ...{ text: "", question: "", article: "" },
  };
}

/** Undefined while a part is missing, so that an entry with no product yet is never taken for the whole shop's. */
export function inputOf({ shop, kind, scope, about, text, question, topic, article }: Draft): EntryInput | undefined {
  if (shop === null || text.trim() === "" || (scope !== "shop" && about === "")) return undefined;
  const scopes = Object.fromEntries(SCOPES.map((name) => [name, name === scope ? about : null]));
  return { shop, kind, text, question, topic, article: kind === "recommendation" ? article : null, ...scopes };
}
