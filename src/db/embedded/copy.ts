// The store has one session, so reading it whole would stop all other work. Its files are copied instead, which needs no
// session. To Postgres the copy looks like a store after a crash, and its log repairs what changed during the copying.
import { constants } from "node:fs";
import { copyFile, mkdir, readdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import lockfile from "proper-lockfile";
import { UserError } from "../../domain/user-error.ts";
import { FULL_BYTES, freeBytes, MEGABYTE } from "../disk.ts";
import { hasCode } from "../failures.ts";

const CONTROL_FILE = join("global", "pg_control");
const LOG_FOLDER = "pg_wal";
/** A checkpoint that Postgres starts by itself, as it does during a very large import, spoils a try. */
const TRIES = 3;
/** Opening the copy blocks the event loop for seconds, during which the lock is not renewed. */
const LOCK = { realpath: false, stale: 60_000 };

const copyFolderOf = (dataDir: string) => join(dataDir, "backup-copy");

/** Checkpoints are put off meanwhile: they delete the log that the copy needs. */
export function isBeingCopied(dataDir: string): Promise<boolean> {
  return lockfile.check(copyFolderOf(dataDir), LOCK);
}

/** Runs `use` on a private DATA_DIR that holds the store as of one moment, no earlier than `takenAt`. */
export async function withCopy<Result>(
  dataDir: string,
  use: (copyDir: string, takenAt: Date) => Promise<Result>,
): Promise<Result> {
  const [store, copyDir] = [join(dataDir, "store"), copyFolderOf(dataDir)];
  const retries = { retries: 90, factor: 1, minTimeout: 1000 };
  const unlock = await lockfile.lock(copyDir, { ...LOCK, retries, onCompromised() {} }).catch((error: unknown) => {
    throw hasCode(error, "ELOCKED") ? new UserError("Another backup is being made. Try again when it ends.") : error;
  });
  try {
    for (let tries = 0; tries < TRIES; tries++) {
      await rm(copyDir, { recursive: true, force: true });
      await refuseWithoutRoom(store);
      const takenAt = new Date();
      if (await copyStore(store, join(copyDir, "store"))) return await use(copyDir, takenAt);
    }
    throw new UserError("The store is changing too fast to be copied. Try again when the import has ended.");
  } finally {
    await rm(copyDir, { recursive: true, force: true });
    await unlock().catch(() => {});
  }
}

/** False if a checkpoint came meanwhile. */
async function copyStore(from: string, to: string): Promise<boolean> {
  const control = await readFile(join(from, CONTROL_FILE));
  await copyFolder(from, to, LOG_FOLDER);
  // Last, since a change is always in the log before it is in a table's file.
  await copyFolder(join(from, LOG_FOLDER), join(to, LOG_FOLDER));
  return control.equals(await readFile(join(from, CONTROL_FILE)));
}

async function copyFolder(from: string, to: string, except?: string): Promise<void> {
  await mkdir(to, { recursive: true, mode: 0o700 });
  for (const entry of (await readdir(from, { withFileTypes: true }).catch(ignoreDeleted)) ?? []) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isFile()) await copyFile(source, target, constants.COPYFILE_FICLONE).catch(ignoreDeleted);
    else if (entry.isDirectory() && entry.name !== except) await copyFolder(source, target);
  }
}

/** A file deleted during the copy can be skipped: the write-ahead log records the deletion too. */
function ignoreDeleted(error: unknown): undefined {
  if (!hasCode(error, "ENOENT")) throw error;
}

/** The copy must not fill the disk under the running store. */
async function refuseWithoutRoom(store: string): Promise<void> {
  let needed = 2 * FULL_BYTES;
  for (const name of await readdir(store, { recursive: true })) {
    needed += (await stat(join(store, name)).catch(ignoreDeleted))?.size ?? 0;
  }
  if ((await freeBytes(store)) >= needed) return;
  throw new UserError(
    `A backup of the running store needs ${Math.ceil(needed / MEGABYTE)} MB of free disk for a while. ` +
      "Free some space, or stop Otklik first.",
  );
}
