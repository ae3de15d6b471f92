import { and, eq, isNull } from "drizzle-orm";
import { chunk } from "es-toolkit";
import { type Shop, shops } from "../../../db/schema/shops.ts";
import { type FileImport, givenId, isFromFile, pairTwins, spanOfFileTime } from "../../../domain/history.ts";
import type { ItemRef } from "../../../marketplaces/marketplace.ts";
import { Forbidden } from "../../access/actor.ts";
import type { App } from "../../app.ts";
import { lockItems, rowsLike } from "./file-twins.ts";
import { scheduleCards } from "./schedule.ts";
import { type Closed, ROWS_AT_ONCE, upsertImported } from "./store-past.ts";

export interface HistoryFile {
  rows: Closed[];
  /** How many rows had neither a rating nor words, and how many repeated another's id. */
  empty: number;
  repeated: number;
}

const keyOf = ({ kind, externalId }: Pick<ItemRef, "kind" | "externalId">) =>
  `${kind}:${givenId(externalId) ?? externalId}`;

/** Safe to repeat: a row that is stored already, from a file or from the marketplace, adds nothing. */
export async function storeFile(app: App, shop: Shop, { rows, empty, repeated }: HistoryFile): Promise<FileImport> {
  const counts = { added: 0, updated: 0, known: repeated, empty };
  const inFile = new Set(rows.map(({ item }) => keyOf(item)));
  const paired = new Set<number>();
  const byTime = rows.toSorted((one, other) => +one.item.writtenAt - +other.item.writtenAt);
  for (const part of chunk(byTime, ROWS_AT_ONCE)) {
    app.stopping.throwIfAborted();
    await app.db.transaction(async (tx) => {
      await lockItems(tx, shop.id);
      if (!(await tx.$count(shops, and(eq(shops.id, shop.id), isNull(shops.deletedBy))))) throw new Forbidden();
      const ids = part.flatMap(({ item }) => [item.externalId, givenId(item.externalId) ?? item.externalId]);
      const spans = part.map(({ item }) => spanOfFileTime(item.writtenAt, shop.timeZone));
      const stored = await rowsLike(tx, shop.id, ids, spans);
      const byKey = new Map(stored.map((row) => [keyOf(row), row]));
      const twins = pairTwins(
        part.flatMap(({ item }) => (byKey.has(keyOf(item)) ? [] : item)),
        stored.filter((row) => !inFile.has(keyOf(row)) && !paired.has(row.id)),
        shop.timeZone,
        // Two files that both have ids mean different items by different ids.
        (item, row) => !(isFromFile(row.externalId) && givenId(row.externalId) && givenId(item.externalId)),
      );
      const changes = part.flatMap((closed) => {
        const row = byKey.get(keyOf(closed.item)) ?? twins.get(closed.item);
        if (!row) {
          counts.added++;
          return closed;
        }
        paired.add(row.id);
        const gainsReply = closed.reply ? !row.postedText : closed.answered && row.state === "dismissed";
        // What the marketplace itself has said of an item outranks any file.
        const updates = gainsReply && isFromFile(row.externalId) && !row.expiredAt;
        counts[updates ? "updated" : "known"]++;
        return updates ? { ...closed, item: { ...closed.item, externalId: row.externalId } } : [];
      });
      await upsertImported(tx, shop, changes);
    });
  }
  if (counts.added > 0 && shop.sealedToken) await scheduleCards(app.db, shop.id);
  return counts;
}
