import { setTimeout as pause } from "node:timers/promises";
import { lt, sql } from "drizzle-orm";
import { type Db, inSeconds, NOW } from "../../../db/database.ts";
import { outages, watch } from "../../../db/schema/reports.ts";
import { DAY } from "../../../domain/time.ts";
import { checkCaps } from "../../analytics/reports/caps.ts";
import { checkSpikes } from "../../analytics/reports/spikes.ts";
import { queueDueReports } from "../../analytics/reports/subscriptions.ts";
import type { App } from "../../app.ts";
import type { Work } from "../../work.ts";
import { checkCaseStalls } from "./case-stalls.ts";
import { checkStalls } from "./stalls.ts";

const ROUND_SECONDS = 30;
/** A shorter silence is a restart or an upgrade, and not worth a line in the digest. */
const DOWNTIME_SECONDS = 5 * 60;
const OUTAGES_KEPT_SECONDS = 31 * DAY;

/** Records that Otklik is alive, and the gap if it has not been. */
async function recordAlive(tx: Db): Promise<void> {
  await tx.insert(watch).values({}).onConflictDoNothing();
  const [last] = await tx
    .select({ at: watch.checkedAt, longAgo: sql<boolean>`${watch.checkedAt} < ${inSeconds(-DOWNTIME_SECONDS)}` })
    .from(watch)
    .for("update");
  if (last?.longAgo) await tx.insert(outages).values({ startedAt: last.at, endedAt: NOW });
  await tx.update(watch).set({ checkedAt: NOW, awakeSince: last?.longAgo ? NOW : undefined });
  await tx.delete(outages).where(lt(outages.endedAt, inSeconds(-OUTAGES_KEPT_SECONDS)));
}

/**
 * Raises what is due: alarms, reports and warnings. It runs on a timer and needs only Postgres, because it must
 * outlive the workers and Redis. While a stall lasts it also delivers, since the queues may be what has stopped.
 */
export async function runAlarms(app: App, delivery?: Work): Promise<void> {
  const { db, log, stopping } = app;
  const failed = (err: unknown) => stopping.aborted || log.warn({ err }, "a round of checks failed");
  const deliveries = new Map<number, Promise<unknown>>();

  async function soundAlarms(): Promise<void> {
    const stalled = await db.transaction(async (tx) => {
      await recordAlive(tx);
      const anyStalled = await checkStalls(app, tx);
      if (app.options.pollsCases) await checkCaseStalls(tx);
      return anyStalled;
    });
    if (!stalled || !delivery) return;
    for (const { id } of await delivery.due()) {
      if (deliveries.has(id)) continue;
      const sent = delivery.run(id).catch(failed);
      deliveries.set(
        id,
        sent.finally(() => deliveries.delete(id)),
      );
    }
  }

  const roundMs = Math.min(ROUND_SECONDS, app.options.pollIntervalSeconds) * 1000;
  while (!stopping.aborted) {
    for (const check of [soundAlarms, checkCaps, queueDueReports, checkSpikes]) await check(app).catch(failed);
    await pause(roundMs, undefined, { signal: stopping }).catch(() => {});
  }
  await Promise.all(deliveries.values());
}
