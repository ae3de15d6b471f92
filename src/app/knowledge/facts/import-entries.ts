// Every row of a table is checked before any is stored. They are then stored in short transactions, since the embedded
// store serves nobody else during one, and the shop's drafts wait for its lock.

import { setImmediate as yieldTurn } from "node:timers/promises";
import { and, eq, isNotNull, isNull, sql } from "drizzle-orm";
import { chunk, sortBy } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { facts } from "../../../db/schema/facts.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import type { NewEntry } from "../../../domain/knowledge/entry.ts";
import { type EntryFault, faultOf } from "../../../domain/knowledge/faults.ts";
import {
  blankEntry,
  changesIn,
  type Fields,
  MOST_TABLE_ROWS,
  readKind,
  tidyEntry,
} from "../../../domain/knowledge/fields.ts";
import { PROFILES } from "../../../domain/marketplace.ts";
import { FileProblem, type Place } from "../../../tables/file-problem.ts";
import { procedure, shopMutation } from "../../access/use-case.ts";
import { isOneOfIds } from "./open-conflicts.ts";
import { originOf, readListed } from "./read-facts.ts";
import { isSameEntry, rewriteEntries } from "./rewrite-entries.ts";
import { saveEntries } from "./save-entries.ts";
import { shelfDaysOf } from "./shelf-life.ts";

const ROWS_PER_TRANSACTION = 250;
const ROWS_BETWEEN_YIELDS = 50;
const BAD_ROWS_NAMED = 20;
/** The planner's figures are renewed this often, or it goes on treating a filled table as empty. */
const ROWS_BETWEEN_ANALYSES = 10_000;

export interface EntryRow {
  place: Place;
  fields: Fields;
}

export type RowFault = EntryFault | { fault: "bad_kind" | "repeated_id" | "rounded"; quote: string };

export interface BadEntries {
  count: number;
  first: { place: Place; fault: RowFault }[];
}

export interface ImportedEntries {
  added: number;
  known: number;
  corrected: number;
  /** Of the added and corrected, those that contradict another entry or a card. */
  conflicting: number;
  /** Of the added and corrected, the facts about stock, price or dates. */
  expiring: number;
}

interface Checked {
  entry: NewEntry;
  /** The entry that it corrects. */
  id?: number;
}

/** What a spreadsheet makes of a long article. */
const ROUNDED = /^\d(?:[.,]\d+)?e\+\d+$/i;

/** A spreadsheet may group a number's digits, or give it a fraction. */
function articleIn(cell: string | undefined, { marketplace }: Shop): string | undefined {
  if (!cell || PROFILES[marketplace].article.test(cell)) return cell;
  const [, digits] = /^([1-9]\d{0,2}(?:[\s,.]\d{3})+|[1-9]\d*)(?:[.,]0{1,2})?$/.exec(cell.normalize("NFKC")) ?? [];
  return digits?.replace(/\D/g, "") ?? cell;
}

/** Without the origin that an export gives it, an id may be the seller's own numbering, which must overwrite nothing. */
const ownIdOf = ({ id = "", origin }: Fields, own: string) =>
  /^\d{1,15}$/.test(id) && origin === own ? Number(id) : 0;

const keptIn = (shop: Shop, ids: readonly number[]) =>
  and(eq(facts.shopId, shop.id), isOneOfIds(facts.id, ids), isNull(facts.removedAt));

/** The rows that would change something, and those that are wrong. */
async function checkRows(db: Db, shop: Shop, rows: readonly EntryRow[]) {
  const changes: Checked[] = [];
  const bad: BadEntries = { count: 0, first: [] };
  const [origin, followed] = [originOf(shop), new Set<number>()];

  function check({ fields }: EntryRow, stored?: NewEntry & { id: number }): RowFault | undefined {
    const kind = readKind(fields.kind);
    if (!kind) return { fault: "bad_kind", quote: fields.kind ?? "" };
    const rounded = [fields.sku, fields.article].find((cell) => cell && ROUNDED.test(cell));
    if (rounded) return { fault: "rounded", quote: rounded };
    if (stored && followed.has(stored.id)) return { fault: "repeated_id", quote: `${stored.id}` };
    if (stored) followed.add(stored.id);
    const given = changesIn({ ...fields, sku: articleIn(fields.sku, shop), article: articleIn(fields.article, shop) });
    const entry = tidyEntry({ ...(stored ?? blankEntry(kind)), ...given, kind });
    if (stored && isSameEntry(stored, entry)) return undefined;
    const fault = faultOf(entry, shop.marketplace);
    if (!fault) changes.push({ entry, id: stored?.id });
    return fault;
  }

  for (const part of chunk(rows, ROWS_PER_TRANSACTION)) {
    const ids = part.flatMap(({ fields }) => ownIdOf(fields, origin) || []);
    const found = ids.length > 0 ? await readListed(db, sql`select id from facts where ${keptIn(shop, ids)}`) : [];
    const stored = new Map(found.map((entry) => [entry.id, entry]));
    for (const [index, row] of part.entries()) {
      const fault = check(row, stored.get(ownIdOf(row.fields, origin)));
      if (fault && ++bad.count <= BAD_ROWS_NAMED) bad.first.push({ place: row.place, fault });
      if (index % ROWS_BETWEEN_YIELDS === 0) await yieldTurn();
    }
  }
  return { changes, bad };
}

const storePart = shopMutation("manage", async ({ db }, by, shop, part: readonly Checked[]) => {
  const ids = part.flatMap(({ id }) => id ?? []);
  const found = ids.length > 0 ? await db.select().from(facts).where(keptIn(shop, ids)) : [];
  const stored = new Map(found.map((entry) => [entry.id, entry]));
  const rewrites = part.flatMap(({ id = 0, entry: after }) => {
    const before = stored.get(id);
    return before && !isSameEntry(before, after) ? { before, after } : [];
  });
  await rewriteEntries(db, shop, rewrites, by.person);
  const fresh = part.filter(({ id = 0 }) => !stored.has(id)).map(({ entry }) => entry);
  const { added } = await saveEntries(db, shop, fresh, by.person);
  const corrected = rewrites.map(({ before, after }) => ({ id: before.id, expires: shelfDaysOf(after) !== null }));
  return { added, corrected };
});

/** Corrections go first, since a new row may have a corrected one's old words. One scope's rows are compared together. */
function inParts(changes: Checked[]): Checked[][] {
  const scope = ({ entry }: Checked) => entry.productId ?? entry.brand ?? entry.category ?? "";
  const isLong = changes.length > ROWS_PER_TRANSACTION;
  return chunk(isLong ? sortBy(changes, [({ id }) => Number(id === undefined), scope]) : changes, ROWS_PER_TRANSACTION);
}

/** With any bad row, nothing is stored. Safe to repeat, which also finishes an import that was cut off. */
export const importEntries = procedure(
  "manage",
  async (app, by, shopId: number, rows: readonly EntryRow[]): Promise<{ bad: BadEntries } | ImportedEntries> => {
    const shop = await by.shop(app.db, shopId, "manage");
    if (rows.length > MOST_TABLE_ROWS) throw new FileProblem(["too_many_rows", MOST_TABLE_ROWS]);
    const { changes, bad } = await checkRows(app.db, shop, rows);
    if (bad.count > 0) return { bad };

    const changed: { id: number; expires: boolean }[] = [];
    let [added, analysedAt] = [0, 0];
    for (const part of inParts(changes)) {
      app.stopping.throwIfAborted();
      const stored = await storePart(app, by, shopId, part);
      changed.push(...stored.added, ...stored.corrected);
      added += stored.added.length;
      if (added - analysedAt < Math.min(ROWS_BETWEEN_ANALYSES, analysedAt + ROWS_PER_TRANSACTION)) continue;
      await app.db.execute(sql`analyze facts (id, shop_id, product_id, scope, removed_at, doubted_at)`);
      analysedAt = added;
    }
    const ids = changed.map(({ id }) => id);
    return {
      added,
      known: rows.length - changed.length,
      corrected: changed.length - added,
      conflicting: await app.db.$count(facts, and(keptIn(shop, ids), isNotNull(facts.doubtedAt))),
      expiring: changed.filter(({ expires }) => expires).length,
    };
  },
);
