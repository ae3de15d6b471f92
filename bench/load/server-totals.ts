import { cpuSeconds } from "../support/usage.ts";

/**
 * Transactions, bytes stored and CPU seconds so far. Postgres adds a connection's share when the connection ends, so
 * a `worker` is stopped first.
 */
export async function serverTotals({ sql, redis, scope }, worker) {
  if (worker) {
    await worker.stop();
    await scope.pause(0.5);
  }
  const [{ pid, ...stored }] = await sql`
    select txid_current()::float as writes, xact_commit::float as commits, pg_database_size(datid)::float as bytes,
      split_part(pg_read_file('postmaster.pid'), chr(10), 1) as pid
    from pg_stat_database where datname = current_database()`;
  const redisPid = /process_id:(\d+)/.exec(await redis.info("server"))[1];
  return { ...stored, postgres: cpuSeconds(pid, true), redis: cpuSeconds(redisPid) };
}
