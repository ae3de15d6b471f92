import { and, eq, isNull, sql } from "drizzle-orm";
import { flag } from "../../domain/replies/draft.ts";
import type { Flag } from "../../domain/replies/reasons.ts";
import type { Db } from "../database.ts";
import { prepared } from "../prepared.ts";
import { alerts } from "../schema/shops.ts";

export const openRestore = and(eq(alerts.topic, "restored"), isNull(alerts.resolvedAt));

const restoredAt = prepared((db) =>
  db
    .select({ at: alerts.createdAt })
    .from(alerts)
    .where(and(eq(alerts.shopId, sql.placeholder("shopId")), openRestore)),
);

/** A shop's restore from a backup, while its alert is open. */
export async function restoreOf(db: Db, shopId: number) {
  const [restore] = await restoredAt(db, { shopId });
  if (!restore) return undefined;
  const { at } = restore;
  // With its time, so that an approval that answered an earlier restore's warning does not answer this one's.
  const warning = flag("restored", `${at.toISOString().slice(0, 19).replace("T", " ")} UTC`);
  return {
    ...{ at, warning },
    /** The warning, if these words may have been answered before the restore and the draft does not say so. */
    doubt(writtenAt: Date, flags: readonly Flag[]): Flag | undefined {
      const warned = flags.some(({ kind, quote }) => kind === warning.kind && quote === warning.quote);
      return writtenAt <= at && !warned ? warning : undefined;
    },
  };
}
