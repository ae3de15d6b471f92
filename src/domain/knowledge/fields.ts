// An entry as people name its parts: in a table, on the command line and in JSON.

import type { EntryKind, NewEntry } from "./entry.ts";
import { ENTRY_KINDS, WHOLE_SHOP } from "./entry.ts";
import { readTopic } from "./topics.ts";

export const MOST_TABLE_ROWS = 100_000;

/** Each field's Russian title. Its English one is its name. */
export const FIELD_TITLES = {
  kind: "Вид",
  sku: "Артикул товара",
  topic: "Тема",
  text: "Текст",
  article: "Рекомендуемый артикул",
  brand: "Бренд",
  category: "Категория",
  question: "Вопрос",
  id: "ID",
  origin: "Метка магазина",
};
export type EntryField = keyof typeof FIELD_TITLES;

/** An absent field is left as it is, and an empty one is cleared. */
export type Fields = Partial<Record<EntryField, string>>;

export const KIND_NAMES: Record<EntryKind, string> = {
  fact: "факт",
  advice: "совет",
  action: "действие",
  recommendation: "рекомендация",
};

export function readKind(written = ""): EntryKind | undefined {
  const name = written.trim().toLowerCase();
  return ENTRY_KINDS.find((kind) => kind === name || KIND_NAMES[kind] === name);
}

export const blankEntry = (kind: EntryKind): NewEntry => ({
  ...WHOLE_SHOP,
  kind,
  topic: null,
  article: null,
  question: "",
  answer: "",
});

/** Without what a person can't see, so that two texts that look alike are alike. */
function tidyText(text: string): string {
  return text
    .replace(/\r\n?|[\v\f]/g, "\n")
    .replace(/[^\P{Cc}\n\t]|[\p{Bidi_Control}\u00ad\u200b\ufeff\p{Surrogate}]/gu, "")
    .replace(/\p{Zs}/gu, " ")
    .normalize("NFC")
    .trim();
}

const tidyName = (name: string | null) => tidyText(name ?? "").replace(/\s+/g, " ") || null;

/** An entry's own parts, as they are stored. */
export function tidyEntry(entry: NewEntry): NewEntry {
  return {
    kind: entry.kind,
    productId: tidyName(entry.productId),
    brand: tidyName(entry.brand),
    category: tidyName(entry.category),
    topic: readTopic(tidyName(entry.topic) ?? ""),
    article: tidyName(entry.article),
    question: tidyText(entry.question),
    answer: tidyText(entry.answer),
  };
}

/** The changes that these fields ask for. Naming a product, a brand or a category ends any other scope. */
export function changesIn({ sku, brand, category, topic, article, question, text }: Fields): Partial<NewEntry> {
  const given = Object.entries({ productId: sku, brand, category, topic, article, question, answer: text });
  return {
    ...((sku || brand || category) && WHOLE_SHOP),
    ...Object.fromEntries(given.filter(([, value]) => value !== undefined)),
  };
}
