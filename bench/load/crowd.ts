import { range, sumBy } from "es-toolkit";
import { medians, routines } from "./routines.ts";
import { serverTotals } from "./server-totals.ts";

const POLLED = { shops: 100, everySeconds: 2, seconds: 30 };
const SHOPS = 10_000;
const WAITING_IN_EACH = 3;

async function polls(site, report) {
  for (const _ of range(POLLED.shops)) await site.openShop([]);
  const before = await serverTotals(site);
  const worker = await site.start("worker");
  const atStart = worker.cpuSeconds();
  await site.scope.pause(POLLED.seconds);
  const working = worker.cpuSeconds() - atStart;
  const after = await serverTotals(site, worker);
  const count = sumBy(site.shops, (shop) => shop.calls.length);
  const each = (seconds) => ((1000 * seconds) / count).toFixed(1);
  report(
    `An empty poll: CPU ${each(working)} ms in the worker, ${each(after.postgres - before.postgres)} in Postgres, ${each(after.redis - before.redis)} in Redis`,
  );
}

/** Each shop is a seller of its own, who has been told of the few drafts that wait for them. */
async function sweeps({ sql, app, env }, report) {
  await sql.unsafe(`
    insert into workspaces (name) select 'Seller ' || n from generate_series(1, ${SHOPS}) as n;
    insert into members (workspace_id, name, role) select id, name, 'owner' from workspaces order by id;
    insert into telegram_accounts (user_id, person_id) select workspace_id, id from members;
    insert into shops (workspace_id, name, marketplace, mode) select id, name, 'wildberries', 'auto' from workspaces;
    insert into feeds (shop_id, kind, due_at, polled_at)
      select id, kind, now() + interval '1 hour', now() from shops, unnest('{review,question}'::text[]) as kind;
    insert into replies (shop_id, kind, external_id, product, rating, buyer_name, text, pros, cons, tags, photos,
        fingerprint, written_at, state, revision)
      select id, 'review', n, 'Кружка', 2, '', 'Треснула', '', '', '[]', '[]', '', now(), 'awaiting_approval', 1
      from shops, generate_series(1, ${WAITING_IN_EACH}) as n;
    insert into revisions (reply_id, number, text, flags, source) select id, 1, 'Простите', '[]', 'model' from replies;
    insert into cards (chat_id, message_id, reply_id, revision, shown_version, wanted_version)
      select workspace_id, r.id, r.id, 1, 0, 0 from replies r join shops s on s.id = r.shop_id`);
  await sql`vacuum analyze`;
  for (const [name, ms] of Object.entries(await medians(routines(app, env), 8))) {
    report(`${name} over ${SHOPS.toLocaleString("en")} shops: ${ms.toFixed(0)} ms`);
  }
}

/** What shops cost while nobody writes to them. These have no target: they size a large installation. */
export async function crowd({ withInstallation, report }) {
  await withInstallation({ POLL_INTERVAL_SECONDS: `${POLLED.everySeconds}` }, (site) => polls(site, report));
  await withInstallation({}, (site) => sweeps(site, report));
}
