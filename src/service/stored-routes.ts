import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { DatabaseAddress } from "../db/database.ts";
import { whyMoved } from "../db/embedded/moved.ts";
import type { Routing } from "../domain/models/routing.ts";
import { UserError } from "../domain/user-error.ts";
import { codeOf } from "../service/doctor/finding.ts";
import type { Settings } from "../service/settings.ts";

/** A folder that may not be read could hold a store, so only a missing or empty one counts as none. */
async function holdsStore(dataDir: string): Promise<boolean> {
  const files = await readdir(join(dataDir, "store")).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT" || error.code === "ENOTDIR") return [];
    throw error;
  });
  return files.length > 0;
}

// The store's modules are imported only where there is one, since they are slow to load.
async function readAt(address: DatabaseAddress): Promise<Routing | undefined> {
  const { inspectDatabase } = await import("../db/inspect.ts");
  const { loadRouting } = await import("../app/models/routes.ts");
  return inspectDatabase(address, async (db, { schema }) => {
    if (schema === "newer") throw new UserError("A newer release of Otklik has migrated it. Run that release.");
    return schema === "empty" ? undefined : loadRouting(db);
  });
}

async function readEmbedded(dataDir: string): Promise<Routing | undefined> {
  const moved = whyMoved(dataDir);
  if (moved) throw new UserError(moved);
  if (!(await holdsStore(dataDir))) return undefined;
  const { openEmbeddedStore } = await import("../db/embedded/store.ts");
  const { socketDir, close } = await openEmbeddedStore(dataDir);
  return readAt({ socketDir }).finally(close);
}

/**
 * The store's routes and catalogue, or undefined where there is no store. It creates and migrates nothing, and lets go
 * of the store at once. Throws `UserError` if it can't be read: the admin may have left the default providers.
 */
export async function storedRouting({ servers, dataDir }: Settings): Promise<Routing | undefined> {
  try {
    return await (servers ? readAt({ url: servers.databaseUrl }) : readEmbedded(dataDir));
  } catch (error) {
    const store = servers ? "the database at DATABASE_URL" : `the store in DATA_DIR (${dataDir})`;
    const cause = error instanceof UserError ? error.message : `Failed with ${codeOf(error)}. Try \`otklik doctor\`.`;
    throw new UserError(`The models' routes could not be read from ${store}, so nothing was sent to a model. ${cause}`);
  }
}
