import { sql } from "drizzle-orm";

/**
 * Moves every stored time back, which is the same to the app as that time passing. Clocks on the wall stay, and so does
 * the daily look at the models, whose probes would land among some later test's calls. Triggers move the rollups.
 */
export async function passTime(db, seconds) {
  const tables = await db.execute(sql`
    select table_name as name,
      string_agg(format('%1$I = %1$I - interval ''%2$s seconds''', column_name, ${seconds}::int), ', ') as shifts
    from information_schema.columns
    where table_schema = 'public' and data_type = 'timestamp with time zone'
      and table_name not in ('catalogue_syncs', 'rating_rollups', 'call_rollups')
    group by table_name`);
  await db.transaction(async (tx) => {
    // A worker's transaction must see all the times moved or none. It is never made to wait, lest the two deadlock.
    await tx.execute(
      sql.raw(`
      do $$ begin loop
        begin
          lock table ${tables.map(({ name }) => name).join(", ")} in exclusive mode nowait;
          exit;
        exception when lock_not_available then perform pg_sleep(0.005);
        end;
      end loop; end $$`),
    );
    for (const { name, shifts } of tables) await tx.execute(sql.raw(`update ${name} set ${shifts}`));
  });
}
