// The seller's knowledge in words and as a table, for the bot and the command line alike.

import { compact } from "es-toolkit";
import type { BadEntries, ImportedEntries } from "../app/knowledge/facts/import-entries.ts";
import type { OpenConflict } from "../app/knowledge/facts/open-conflicts.ts";
import type { EntryPreview } from "../app/knowledge/facts/preview.ts";
import type { Sale } from "../app/knowledge/facts/products.ts";
import type { FactView, ListedFact } from "../app/knowledge/facts/read-facts.ts";
import type { NewEntry } from "../domain/knowledge/entry.ts";
import { type EntryField, FIELD_TITLES, KIND_NAMES } from "../domain/knowledge/fields.ts";
import { isTopic, topicName } from "../domain/knowledge/topics.ts";
import { oneLine, shorten } from "../domain/text/shorten.ts";
import type { OutputTable } from "../tables/output-table.ts";
import { day } from "./dates.ts";
import { faultText } from "./entry-faults.ts";
import { MESSAGES, type Messages } from "./messages.ts";
import { whole } from "./numbers.ts";
import { placeText } from "./sales-imports.ts";

/** By the locale, since the pages have a copy of the texts. */
const isRussian = (t: Messages) => t.reports.locale === MESSAGES.ru.reports.locale;

const LONGEST_NAME = 60;

export const topicText = (t: Messages, topic: string) =>
  isTopic(topic) && !isRussian(t) ? t.analyst.topics[topic] : topicName(topic);

/** What an entry is about, with its topic. `product` is the name of its product. */
export function scopeText(t: Messages, entry: NewEntry & { product: string | null }): string {
  const { productId, product, brand, category, topic } = entry;
  const name = oneLine(
    productId === null ? (brand ?? category ?? "") : product || t.knowledge.sku(productId),
    LONGEST_NAME,
  );
  const group = brand === null ? t.knowledge.category : t.knowledge.brand;
  const scope = productId !== null ? name : name ? group(name) : t.facts.wholeShop;
  return topic === null ? scope : `${scope} · ${t.knowledge.topic(oneLine(topicText(t, topic), LONGEST_NAME))}`;
}

export const entryName = ({ knowledge }: Messages, { kind, id }: Pick<ListedFact, "kind" | "id">) =>
  `${knowledge.kinds[kind]} ${knowledge.number(id)}`;

function saleText(t: Messages, sale: Sale, article: string, title: string): string {
  return t.knowledge.sale[sale](title ? `«${oneLine(title, LONGEST_NAME)}»` : oneLine(article, LONGEST_NAME));
}

/** What a person should know before they save an entry. */
export function previewLines(t: Messages, { kind, topic, recommended, days }: EntryPreview): string[] {
  const { form } = t.knowledge;
  return compact([
    recommended && saleText(t, recommended.sale, recommended.article, recommended.title),
    kind === "action" && topic === null && form.anyComplaint,
    days !== null && form.expires(days),
  ]);
}

/** Why an entry is out of use, or until when it holds. */
export function standingText(t: Messages, fact: ListedFact, timeZone: string): string | undefined {
  if (fact.against.length > 0) return t.knowledge.conflicts.doubted;
  if (fact.standing !== "in_use") return t.facts.standings[fact.standing];
  if (fact.sale) return saleText(t, fact.sale, fact.article ?? "", fact.articleTitle);
  return fact.expiresAt ? t.facts.until(day(fact.expiresAt, timeZone)) : undefined;
}

export function conflictText(t: Messages, conflict: OpenConflict): { heading: string; quote: string } {
  const { conflicts, number } = t.knowledge;
  if ("passage" in conflict)
    return { heading: conflicts.card(oneLine(conflict.product, LONGEST_NAME)), quote: conflict.passage };
  const { entry } = conflict;
  return { heading: conflicts.entry(`${number(entry.id)} (${scopeText(t, entry)})`), quote: entry.answer };
}

export function howToSettle({ knowledge }: Messages, against: readonly OpenConflict[]): string[] {
  const { settleEntries, settleCard } = knowledge.conflicts;
  return [...new Set(against.map((conflict) => ("entry" in conflict ? settleEntries : settleCard)))];
}

export function changeText(t: Messages, line: FactView["history"][number], timeZone: string, longest: number): string {
  const { createdAt, change, personName, answer } = line;
  const isWritten = change === "added" || change === "corrected";
  const by = personName === null ? isWritten && t.knowledge.commandLine : shorten(personName, 20);
  const wording = isWritten ? `: «${oneLine(answer, longest)}»` : "";
  return `${day(createdAt, timeZone)} ${t.facts.changes[change]}${by ? `, ${by}` : ""}${wording}`;
}

export function badEntryLines(t: Messages, { count, first }: BadEntries): string[] {
  const { table } = t.knowledge;
  return [
    table.bad(whole(t, count)),
    ...first.map(({ place, fault }) => `• ${placeText(t, place)}: ${faultText(t.knowledge, fault)}`),
    ...(count > first.length ? [table.moreBad(whole(t, count - first.length))] : []),
  ];
}

export function importedLines(t: Messages, shop: string, outcome: ImportedEntries): string[] {
  const { done, counts } = t.knowledge.table;
  const shown = (Object.keys(counts) as (keyof typeof counts)[]).filter((key) => key === "added" || outcome[key] > 0);
  return [done(shop), ...shown.map((key) => `• ${counts[key]}: ${whole(t, outcome[key])}`)];
}

/** Every cell is text, so that a spreadsheet keeps long articles and leading zeros. */
export function knowledgeTable(t: Messages, rows: AsyncIterable<ListedFact>): OutputTable<ListedFact> {
  const { table, standings } = t.knowledge;
  const inRussian = isRussian(t);
  const column = (title: string, width: number, value: (fact: ListedFact) => string | null) => ({
    ...{ title, width, value },
    format: "@",
  });
  const field = (name: EntryField, width: number, value: (fact: ListedFact) => string | null) =>
    column(inRussian ? FIELD_TITLES[name] : name, width, value);
  return {
    name: table.sheet,
    rows,
    columns: [
      field("kind", 16, ({ kind }) => (inRussian ? KIND_NAMES[kind] : kind)),
      field("sku", 16, ({ productId }) => productId),
      field("topic", 16, ({ topic }) => (inRussian && topic ? topicName(topic) : topic)),
      field("text", 70, ({ answer }) => answer),
      field("article", 18, ({ article }) => article),
      field("brand", 16, ({ brand }) => brand),
      field("category", 16, ({ category }) => category),
      field("question", 36, ({ question }) => question),
      column(table.product, 30, ({ product }) => product),
      column(table.author, 16, ({ author }) => author),
      column(table.standing, 16, ({ standing }) => (inRussian ? standings[standing] : standing)),
      field("id", 9, ({ id }) => `${id}`),
      field("origin", 16, ({ origin }) => origin),
    ],
  };
}
