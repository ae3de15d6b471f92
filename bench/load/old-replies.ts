import { range } from "es-toolkit";
import { syncAdmins } from "../../src/app/access/admins.ts";
import { identify } from "../../src/app/access/sign-in.ts";
import { digestFor } from "../../src/app/analytics/reports/digest.ts";
import { countOwnQueue, enterQueue, takeNextItem } from "../../src/app/inbox/queue.ts";
import { draftView } from "../../src/app/replies/draft-view.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { next } from "./reviews.ts";
import { medians, routines } from "./routines.ts";

const OLD = 1_000_000;
const TODAY = { shops: 4, items: 400 };
const OWNER = 501;
const ROUNDS = 80;
const DAY_MS = 86_400_000;
const TRAILS = ["revisions", "audit_events", "attempts", "model_calls"];

async function today(site) {
  for (const _ of range(TODAY.shops)) await site.openShop(next(TODAY.items / TODAY.shops), { mode: "praise" });
  const worker = await site.start("worker");
  await site.drained(TODAY.items);
  await worker.stop();
  await syncAdmins(site.app);
}

/** Copies today's published replies, with all that hangs on them, over the past two years. */
async function addPast({ sql }) {
  // Foreign keys hold by construction, and checking them would take minutes.
  await sql`set session_replication_role = replica`;
  await sql`
    create temporary table past as
    select r.id as original, ${TODAY.items}::int + row_number() over (order by copy, r.id) as id,
      make_interval(secs => 730 * 86400 - row_number() over (order by copy, r.id) * 728 * 86400.0 / ${OLD}::int) as age
    from replies r, generate_series(1, ${OLD / 100}::int) as copy where r.state = 'published' order by 2 limit ${OLD}`;
  for (const table of ["replies", ...TRAILS]) {
    const key = table === "replies" ? "id" : "reply_id";
    const special = {
      [key]: "past.id",
      external_id: "'old' || past.id",
      expired_at: "case when age > interval '170 days' then now() end",
    };
    const columns = await sql`
      select column_name as name, udt_name = 'timestamptz' as is_time from information_schema.columns
      where table_name = ${table} and (column_name <> 'id' or ${key} = 'id')`;
    const values = columns.map(({ name, is_time }) => special[name] ?? `t."${name}"${is_time ? " - age" : ""}`);
    await sql.unsafe(`insert into ${table} (${columns.map(({ name }) => `"${name}"`)}) overriding system value
      select ${values} from past join ${table} t on t.${key} = past.original`);
  }
}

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
      await addPast(full);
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
