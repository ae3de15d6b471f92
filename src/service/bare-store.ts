import { setTimeout } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { type Db, withConnection } from "../db/database.ts";
import { openEmbeddedStore, whileStoreLasts } from "../db/embedded/store.ts";
import { UserError } from "../domain/user-error.ts";
import type { Settings } from "./settings.ts";

/** Long enough for a crashed process's lock to lapse. */
const OWN_WAIT_MS = 5000;
/** A server takes a moment to notice that a client has left. */
const LEAVING = { looks: 10, pauseMs: 100 };

/** Runs `use` on the database as it is: nothing is migrated or seeded, and Redis is not needed. */
export async function withBareStore<Result>(
  { servers, dataDir }: Settings,
  { alone }: { alone: boolean },
  use: (db: Db) => Promise<Result>,
): Promise<Result> {
  if (servers) {
    return withConnection({ url: servers.databaseUrl }, async (db) => {
      await db.execute(sql`select 1`).catch(async (error) => {
        throw (await import("./runtime.ts")).unreachable("DATABASE_URL", error);
      });
      if (alone) await refuseOthers(db);
      return use(db);
    });
  }
  const store = await openEmbeddedStore(dataDir, alone ? { own: true, waitMs: OWN_WAIT_MS } : {});
  return whileStoreLasts(store, withConnection({ socketDir: store.socketDir }, use)).finally(store.close);
}

async function refuseOthers(db: Db): Promise<void> {
  for (let look = 0; look < LEAVING.looks; look++) {
    const others = await db.execute(sql`
      select 1 from pg_stat_activity where pid <> pg_backend_pid() and datname = current_database()
        and usename = current_user and application_name = current_setting('application_name')`);
    if (others.length === 0) return;
    await setTimeout(LEAVING.pauseMs);
  }
  throw new UserError("Otklik is running on the database at DATABASE_URL. Stop the bot and the workers first.");
}
