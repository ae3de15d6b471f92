import { identify } from "../../src/app/access/sign-in.ts";
import { digestFor } from "../../src/app/analytics/reports/digest.ts";
import { countOwnQueue, enterQueue, takeNextItem } from "../../src/app/inbox/queue.ts";
import { draftView } from "../../src/app/replies/draft-view.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { addCopies, OWNER, TRAILS, today } from "./past.ts";
import { medians, routines } from "./routines.ts";

const ROUNDS = 80;
const DAY_MS = 86_400_000;

async function tasksOf({ env, scope, sql }) {
  await sql`vacuum analyze`;
  const runtime = scope.own(await openRuntime(parseSettings(env), createLogger("error")));
  const { app } = runtime;
  const owner = await identify(app, { telegramId: OWNER });
  const tasks = {
    async "/queue"() {
      await countOwnQueue(app, { personId: owner.id });
      await enterQueue(app, { personId: owner.id }, { filter: "all", shopId: null });
      const { replyId, revision } = await takeNextItem(app, { personId: owner.id });
      await draftView(app.db, replyId, revision);
    },
    "A digest": () => digestFor(app, { personId: owner.id }, { from: new Date(Date.now() - DAY_MS), to: new Date() }),
    ...routines(app, env),
  };
  return { tasks, close: runtime.close };
}

async function rowsScanned({ sql }) {
  const tables = sql(["replies", ...TRAILS]);
  await sql`select pg_stat_force_next_flush()`;
  return (await sql`select sum(seq_tup_read)::float as rows from pg_stat_user_tables where relname in ${tables}`)[0]
    .rows;
}

/** The same day's work in two stores, one of which also holds a million old replies. */
export function oldReplies({ withInstallation, report }) {
  const settings = { TELEGRAM_ADMIN_IDS: `${OWNER}` };
  return withInstallation(settings, (empty) =>
    withInstallation(settings, async (full) => {
      for (const site of [empty, full]) await today(site);
      await addCopies(full, { state: "published", count: 1_000_000, from: 730, to: 2 });
      const [{ count }] = await full.sql`select count(*)::int from replies`;
      const [few, many] = [await tasksOf(empty), await tasksOf(full)];
      const scanned = await rowsScanned(full);
      for (const name of Object.keys(few.tasks)) {
        const { small, large } = await medians({ small: few.tasks[name], large: many.tasks[name] }, ROUNDS);
        report(
          `${name}: ${large.toFixed(1)} ms against ${small.toFixed(1)}: ${(large / small).toFixed(2)}×`,
          large <= 2 * small,
        );
      }
      // A connection hands in its counts as it ends.
      await many.close();
      await full.scope.pause(1);
      const rows = (await rowsScanned(full)) - scanned;
      report(
        `${rows} rows read without an index, among ${count.toLocaleString("en")} replies and their trails`,
        rows === 0,
      );
    }),
  );
}
