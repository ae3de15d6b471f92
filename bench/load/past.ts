// A day's real work, and copies of it that stand for a shop's past.
import { range } from "es-toolkit";
import { syncAdmins } from "../../src/app/access/admins.ts";
import { next } from "./reviews.ts";

const TODAY = { shops: 4, items: 400 };
export const OWNER = 501;
export const TRAILS = ["revisions", "audit_events", "attempts", "model_calls", "search_entries"];

export async function today(site) {
  for (const _ of range(TODAY.shops)) await site.openShop(next(TODAY.items / TODAY.shops), { mode: "praise" });
  const worker = await site.start("worker");
  await site.drained(TODAY.items);
  await site.scope.until(async () => (await site.sql`select from search_backlog limit 1`).length === 0, 0.25);
  await worker.stop();
  await syncAdmins(site.app);
}

/** Copies those of today's replies that are in `state`, with all that hangs on them, evenly over the days ago `from` to `to`. */
export async function addCopies({ sql }, { state, count, from, to }) {
  // Foreign keys hold by construction, and checking them would take minutes.
  await sql`set session_replication_role = replica`;
  // That also stops triggers, and the rollups must count the copies.
  for (const table of ["replies", "model_calls"])
    await sql.unsafe(`alter table ${table} enable always trigger ${table}_rollup_insert`);
  const [{ originals }] =
    await sql`select count(*)::int as originals from replies where state = ${state} and id <= ${TODAY.items}`;
  await sql`
    create temporary table past as
    select r.id as original, (select max(id) from replies) + row_number() over (order by copy, r.id) as id,
      make_interval(secs => 86400 * (${from}::float - row_number() over (order by copy, r.id) * ${(from - to) / count}::float)) as age
    from replies r, generate_series(1, ${Math.ceil(count / originals)}::int) as copy
    where r.state = ${state} and r.id <= ${TODAY.items} order by 2 limit ${count}`;
  const isExpired = "age > interval '170 days'";
  for (const table of ["replies", ...TRAILS]) {
    const key = table === "replies" ? "id" : "reply_id";
    const special = {
      [key]: "past.id",
      external_id: "'old' || past.id",
      expired_at: `case when ${isExpired} then now() end`,
    };
    const columns = await sql`
      select column_name as name, udt_name = 'timestamptz' as is_time from information_schema.columns
      where table_name = ${table} and (column_name <> 'id' or ${key} = 'id')`;
    const values = columns.map(({ name, is_time }) => special[name] ?? `t."${name}"${is_time ? " - age" : ""}`);
    await sql.unsafe(`insert into ${table} (${columns.map(({ name }) => `"${name}"`)}) overriding system value
      select ${values} from past join ${table} t on t.${key} = past.original
      ${table === "search_entries" ? `where not ${isExpired}` : ""}`);
  }
  await sql`drop table past`;
}
