import { sql } from "drizzle-orm";
import { type Context, Hono } from "hono";
import { Heartbeat } from "../../app/operations/monitoring/heartbeat.ts";
import { feedsAreServed } from "../../app/operations/monitoring/standing.ts";
import { feedsAreReadable } from "../../app/replies/polling/unreadable-items.ts";
import { keyFits } from "../../app/shops/sealed-tokens.ts";
import type { Runtime } from "../runtime.ts";
import { inTime } from "./in-time.ts";

const CHECK_MS = 3000;

type Loop = Pick<Heartbeat, "turning" | "serving">;

/** What this process runs. */
export interface Loops {
  sweep: Loop;
  telegram?: Loop;
  disk: { full: boolean };
  pollsFeeds: boolean;
}

export function watchHealth({ app, redis }: Runtime, { sweep, telegram, disk, pollsFeeds }: Loops) {
  const pingStores = inTime(CHECK_MS, () => Promise.all([app.db.execute(sql`select 1`), redis?.ping()]));
  const feedsServed = inTime(CHECK_MS, () => feedsAreServed(app.db));
  const itemsReadable = inTime(CHECK_MS, () => feedsAreReadable(app.db));
  const opensTokens = inTime(CHECK_MS, async () => app.vault.keyIsKept && keyFits(app.db, app.vault));
  // A store outage blocks the sweep, so the sweep's liveness timeout starts again when the store is back.
  const outage = new Heartbeat();

  async function storesAnswer(): Promise<boolean> {
    const answered = (await pingStores()) !== undefined;
    if (!answered) outage.turned();
    return answered;
  }

  /** False only for what a restart would mend. */
  async function alive(): Promise<boolean> {
    if (app.stopping.aborted) return true;
    if (telegram && !telegram.turning) return false;
    return sweep.turning || !(await storesAnswer()) || outage.turning;
  }

  async function checks(): Promise<Record<string, boolean>> {
    const [stores, key, feeds, items] = await Promise.all([
      storesAnswer(),
      opensTokens(),
      pollsFeeds && feedsServed(),
      pollsFeeds && itemsReadable(),
    ]);
    return {
      running: !app.stopping.aborted,
      stores,
      disk: !disk.full,
      key: key !== false,
      sweep: sweep.serving,
      ...(telegram && { telegram: telegram.serving }),
      ...(pollsFeeds && { feeds: feeds === true, items: items !== false }),
    };
  }

  const answer = (context: Context, ok: boolean, details?: object) => context.json({ ok, ...details }, ok ? 200 : 503);
  const routes = new Hono()
    .get("/livez", async (context) => answer(context, await alive()))
    .get("/healthz", async (context) => answer(context, (await storesAnswer()) && (await alive())))
    .get("/readyz", async (context) => {
      const found = await checks();
      return answer(context, Object.values(found).every(Boolean), { checks: found });
    });
  return { routes, checks };
}
