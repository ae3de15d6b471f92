import { and, gt, lte, max, type SQL } from "drizzle-orm";
import { type Db, inSeconds } from "../../../db/database.ts";
import type { caseEvents } from "../../../db/schema/cases.ts";
import type { modelCalls } from "../../../db/schema/models.ts";
import type { auditEvents } from "../../../db/schema/replies.ts";

/** Bounds the work of a scrape that comes after a long silence. Older rows go uncounted. */
const MOST_ROWS = 100_000;

type Log = typeof auditEvents | typeof caseEvents | typeof modelCalls;

/** What to add to one series. */
export interface Share<Name> {
  name: Name;
  labels: Record<string, string>;
  value: number;
}

type Read<Name> = (db: Db, rows: SQL | undefined, settled: boolean) => Promise<Share<Name>[]>;

const keyOf = ({ name, labels }: Share<string>) => JSON.stringify([name, labels]);

function summed<Name extends string>(shares: Share<Name>[]): Map<string, Share<Name>> {
  const sums = new Map<string, Share<Name>>();
  for (const share of shares) {
    sums.set(keyOf(share), { ...share, value: share.value + (sums.get(keyOf(share))?.value ?? 0) });
  }
  return sums;
}

async function lastId(db: Db, log: Log, which?: SQL): Promise<number> {
  const [last] = await db
    .select({ id: max(log.id) })
    .from(log)
    .where(which);
  return last?.id ?? 0;
}

/**
 * Running totals over the rows added to a table from now on, by whichever process. Rows that have settled are added up
 * once, and newer ones afresh each time. Calls must not overlap.
 */
export async function follow<Name extends string>(db: Db, log: Log, settleSeconds: number, read: Read<Name>) {
  const between = (after: number, last: number) => and(gt(log.id, after), lte(log.id, last));
  let settledId = await lastId(db, log);
  let settled: Share<Name>[] = [];
  const totals = new Map<string, Share<Name>>();

  return async () => {
    const newest = await lastId(db, log);
    const from = Math.max(settledId, newest - MOST_ROWS);
    const old = and(between(from, newest), lte(log.createdAt, inSeconds(-settleSeconds)));
    const until = Math.max(from, await lastId(db, log, old));
    settled = [...summed([...settled, ...(await read(db, between(from, until), true))]).values()];
    settledId = until;
    for (const [key, total] of summed([...settled, ...(await read(db, between(until, newest), false))])) {
      // A deleted shop takes its rows along, and a counter that fell would pass for one that had restarted.
      if (total.value >= (totals.get(key)?.value ?? 0)) totals.set(key, total);
    }
    return [...totals.values()];
  };
}
