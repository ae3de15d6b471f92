import { existsSync } from "node:fs";
import { statfs } from "node:fs/promises";
import { dirname } from "node:path";
import type { Db } from "./database.ts";
import { hasCode, meansFullDisk } from "./failures.ts";

export const MEGABYTE = 1024 * 1024;
/** Postgres needs 16 MB for each new file of its log, and stops if it can't make one. */
export const FULL_BYTES = 32 * MEGABYTE;
/** Room for a large import with its log, or for weeks of ordinary work. */
export const LOW_BYTES = 1024 * MEGABYTE;

export const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)));

/** The room on the disk that holds this path, or would hold it. */
export async function freeBytes(path: string): Promise<number> {
  const { bavail, bsize } = await statfs(nearestExisting(path));
  return bavail * bsize;
}

export async function isFull(path: string): Promise<boolean> {
  return (await freeBytes(path)) < FULL_BYTES;
}

/** SQL can't ask a server for its free space, so this writes a temporary table of about 1 MB. */
export async function databaseHasRoom(db: Db): Promise<boolean> {
  try {
    await db.execute("create temp table room on commit drop as select repeat('x', 1000) from generate_series(1, 1000)");
    return true;
  } catch (error) {
    if (meansFullDisk(error)) return false;
    // A user who may not make temporary tables, or a replica, tells us nothing.
    if (hasCode(error, "42501", "25006")) return true;
    throw error;
  }
}

export function fullDiskText(path: string): string {
  return `The disk that holds ${path} is full. Free some space on it, and run Otklik again: what was saved is kept.`;
}
