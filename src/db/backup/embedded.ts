import { withConnection } from "../database.ts";
import { MEGABYTE } from "../disk.ts";
import { isBeingCopied, withCopy } from "../embedded/copy.ts";
import { type EmbeddedStore, openEmbeddedStore } from "../embedded/store.ts";
import { type About, dump } from "./dump.ts";

/** Opening a copy takes a second engine. Without room for it, making the service wait is better than having it killed. */
const ENGINE_BYTES = 600 * MEGABYTE;

/** Backs up the embedded store without holding up the process that runs it. Returns the number of rows. */
export async function dumpEmbedded(dataDir: string, path: string, version: string): Promise<number> {
  const dumpFrom = ({ socketDir, close }: EmbeddedStore, about: Partial<About> = {}) =>
    withConnection({ socketDir }, (db) => dump(db, path, { version, move: false, ...about })).finally(close);

  const store = await openEmbeddedStore(dataDir);
  if (store.owner || process.availableMemory() < ENGINE_BYTES) return dumpFrom(store);
  // The copy then has little of the log to replay.
  await withConnection({ socketDir: store.socketDir }, async (db) => {
    if (!(await isBeingCopied(dataDir))) await db.execute("checkpoint");
  }).finally(store.close);
  return withCopy(dataDir, async (copyDir, takenAt) =>
    dumpFrom(await openEmbeddedStore(copyDir, { temporary: true }), { takenAt: takenAt.toISOString() }),
  );
}
