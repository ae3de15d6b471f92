import pg from "pg";
import { isBeingCopied } from "./copy.ts";

const UPKEEP_INTERVAL_MS = 60_000;

/** Autovacuum's default thresholds, with a higher floor so that small busy tables aren't visited every time. */
const TABLES_DUE = `
  SELECT relid::regclass::text AS name FROM pg_stat_user_tables
  WHERE n_dead_tup > 500 + 0.2 * n_live_tup OR n_mod_since_analyze > 500 + 0.1 * n_live_tup`;

/**
 * PGlite has no background processes. Without this, dead rows and the write-ahead log grow for as long as it runs, and
 * so does the time to recover from a crash.
 */
export async function runUpkeep(dataDir: string, socketDir: string): Promise<void> {
  const client = new pg.Client({ host: socketDir, port: 5432, user: "postgres", database: "postgres", ssl: false });
  // The query in progress is rejected with the same error.
  client.on("error", () => {});
  await client.connect();
  try {
    await client.query("SELECT pg_stat_force_next_flush()");
    const { rows } = await client.query<{ name: string }>(TABLES_DUE);
    for (const { name } of rows) await client.query(`VACUUM (ANALYZE) ${name}`);
    if (!(await isBeingCopied(dataDir))) await client.query("CHECKPOINT");
  } finally {
    await client.end();
  }
}

/** The returned function stops the schedule. */
export function scheduleUpkeep(dataDir: string, socketDir: string): () => void {
  let stopped = false;
  const timer = setInterval(() => {
    runUpkeep(dataDir, socketDir).catch((error: unknown) => {
      if (!stopped) process.emitWarning(`Upkeep of the embedded store failed: ${String(error)}`);
    });
  }, UPKEEP_INTERVAL_MS);
  return () => {
    stopped = true;
    clearInterval(timer);
  };
}
