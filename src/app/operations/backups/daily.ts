import { once } from "node:events";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { hasCode } from "../../../db/failures.ts";
import { shops } from "../../../db/schema/shops.ts";
import { HOUR, today } from "../../../domain/time.ts";
import { UserError } from "../../../domain/user-error.ts";
import type { App } from "../../app.ts";
import { startSubprocess } from "../../subprocess.ts";
import { tellOfServer } from "../monitoring/server-troubles.ts";

export interface DailyBackups {
  folder: string;
  /** How many files to keep. */
  keep: number;
}

/** Only such names are ever deleted, so the folder may hold an admin's own backups too. */
const NAME = /^daily-(\d{4}-\d\d-\d\d)\.jsonl\.gz$/;
const UNFINISHED = /^daily-.*\.partial$/;
const fileOf = (folder: string, day: string) => join(folder, `daily-${day}.jsonl.gz`);

/** The days, in UTC, that have a backup, newest first. */
export async function backedUpDays(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((error: unknown) => {
    if (hasCode(error, "ENOENT")) return [];
    throw error;
  });
  return names.flatMap((name) => NAME.exec(name)?.[1] ?? []).sort((a, b) => b.localeCompare(a));
}

async function inOwnProcess(args: string[], signal: AbortSignal): Promise<void> {
  // Optimising the engine's code would take more memory than all the rest.
  const child = startSubprocess(new URL("./backup-process.ts", import.meta.url), {
    args,
    signal,
    execArgv: ["--liftoff-only"],
  });
  let why: string | undefined;
  child.on("message", (message) => {
    why = String(message);
  });
  const [status, killedBy] = await once(child, "close");
  if (status !== 0) throw new UserError(why ?? `Its process was ended by ${killedBy}, perhaps for lack of memory.`);
}

/** Returns a check that makes the day's backup of the embedded store, if it has not been made. */
export function dailyBackup(app: App, dataDir: string, { folder, keep }: DailyBackups, version: string) {
  let retryAt = 0;

  async function backUp(day: string): Promise<void> {
    const days = await backedUpDays(folder);
    // Backups of a store that was wiped must not push out those of the real one.
    if (days.includes(day) || (await app.db.$count(shops)) === 0) return;
    await mkdir(folder, { recursive: true, mode: 0o700 });
    for (const name of await readdir(folder)) if (UNFINISHED.test(name)) await rm(join(folder, name));
    await inOwnProcess([dataDir, fileOf(folder, day), version], app.stopping);
    for (const old of days.slice(keep - 1)) await rm(fileOf(folder, old));
    app.log.info({ day }, "made the daily backup");
  }

  return async (): Promise<void> => {
    if (performance.now() < retryAt) return;
    await backUp(today()).catch(async (error: unknown) => {
      if (app.stopping.aborted) return;
      retryAt = performance.now() + HOUR * 1000;
      const known = error instanceof UserError || (error instanceof Error && "syscall" in error);
      if (!known) throw error;
      app.log.error({ why: error.message }, "the daily backup failed");
      await tellOfServer(app.db, { trouble: "backup_failed", why: error.message });
    });
  };
}
