import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { UserError } from "../../domain/user-error.ts";
import { flushFolder, writeWhole } from "../whole-file.ts";

const markOf = (dataDir: string) => join(dataDir, "moved.txt");
const noteOf = (closedAt: string) => `Closed by \`otklik backup --move\` at ${closedAt}.\n`;

/** The longer a move's file lies about, the likelier it is that it was restored on another machine. */
const MOVE_MS = 60 * 60 * 1000;

/** Undefined for a store that may be opened. Two stores with the same shops would each answer every buyer. */
export function whyMoved(dataDir: string): string | undefined {
  if (!existsSync(markOf(dataDir))) return undefined;
  return (
    `The embedded store in ${dataDir} was closed by \`otklik backup --move\`. Set DATABASE_URL and REDIS_URL to use ` +
    `the new one. To call the move off, and only if the new store has never run, delete ${markOf(dataDir)}.`
  );
}

/** Closes the store for good, and then runs `moveOut`. If that fails, the store stays in use. */
export async function closingForGood<Result>(
  dataDir: string,
  moveOut: (closedAt: string) => Promise<Result>,
): Promise<Result> {
  const closedAt = new Date().toISOString();
  await writeWhole(markOf(dataDir), noteOf(closedAt));
  try {
    return await moveOut(closedAt);
  } catch (error) {
    await rm(markOf(dataDir));
    throw error;
  }
}

/** Why another store may have run on this data since the move began. */
export type MoveDoubt = "restored_before" | "not_closed" | "too_old";

/**
 * Runs `moveIn`, passing a `MoveDoubt` unless this move is recent, still has the old store closed, and has not been
 * restored before. The record of a restore is kept beside the old store, since the backup's file can be copied.
 */
export async function finishingMove<Result>(
  oldDataDir: string | undefined,
  closedAt: string,
  moveIn: (doubt?: MoveDoubt) => Promise<Result>,
): Promise<Result> {
  const note = oldDataDir && (await readFile(markOf(oldDataDir), "utf8").catch(() => undefined));
  if (!oldDataDir || note !== noteOf(closedAt)) return moveIn("not_closed");
  const record = join(oldDataDir, `restored-${Date.parse(closedAt)}.txt`);
  try {
    await writeFile(record, `Restored at ${new Date().toISOString()}.\n`, { flag: "wx", flush: true });
  } catch {
    return moveIn(existsSync(record) ? "restored_before" : "not_closed");
  }
  flushFolder(oldDataDir);
  try {
    return await moveIn(Math.abs(Date.now() - Date.parse(closedAt)) > MOVE_MS ? "too_old" : undefined);
  } catch (error) {
    // After any other error, such as a lost connection, the restore may have been committed.
    if (error instanceof UserError) await rm(record);
    throw error;
  }
}
