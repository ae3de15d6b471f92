import { backedUpDays } from "../../app/operations/backups/daily.ts";
import { clockStanding } from "../../app/operations/monitoring/clock.ts";
import type { Db } from "../../db/database.ts";
import { FULL_BYTES, freeBytes, LOW_BYTES, MEGABYTE } from "../../db/disk.ts";
import { DAY, secondsSince } from "../../domain/time.ts";
import type { Settings } from "../settings.ts";
import { about, attempt, broken, type Finding, ok, type Verdict, warning } from "./finding.ts";

export async function checkDisk({ dataDir }: Settings, seconds: number): Promise<Finding[]> {
  const verdicts = await attempt(seconds, `Check DATA_DIR, ${dataDir}.`, async () => {
    const free = await freeBytes(dataDir);
    const room = `${Math.floor(free / MEGABYTE)} MB free`;
    if (free < FULL_BYTES)
      return [broken(`The disk that holds ${dataDir} is full: ${room}.`, "Free some space on it.")];
    if (free >= LOW_BYTES) return [ok(`The disk that holds ${dataDir} has ${room}.`)];
    return [warning(`The disk that holds ${dataDir} is nearly full: ${room}.`, "Free some space before it runs out.")];
  });
  return about("disk", verdicts);
}

/** For a store with the current schema. */
export async function clockVerdict(db: Db): Promise<Verdict> {
  const { isBehind, behindSeconds = 0, setBackAt, setBackSeconds } = (await clockStanding(db)) ?? {};
  const minutes = (seconds: number) => `${Math.ceil(seconds / 60)} min`;
  const fix = "Check that the time is right. A running Otklik moves its schedule with the clock.";
  if (isBehind) return warning(`It is ${minutes(behindSeconds)} behind the time when Otklik last ran.`, fix);
  if (setBackAt && setBackSeconds && secondsSince(setBackAt) < DAY) {
    return warning(`It was set back by ${minutes(setBackSeconds)} at ${setBackAt.toISOString()}.`, fix);
  }
  return ok("It has not been set back in the last day.");
}

/** For an embedded store that has a shop. */
export async function checkBackups({ dailyBackups: { folder, keep } }: Settings, seconds: number): Promise<Finding[]> {
  const verdicts = await attempt(seconds, `Check BACKUP_DIR, ${folder}.`, async () => {
    if (keep === 0) return [ok("Daily backups are off.")];
    const [newest] = await backedUpDays(folder);
    if (!newest) return [ok(`There is none yet: \`otklik start\` makes one a day in ${folder}.`)];
    const found = `The newest daily backup in ${folder} is of ${newest}.`;
    const stale = secondsSince(new Date(newest)) > 2 * DAY;
    return [stale ? warning(found, "If Otklik has run since, its log says why the backup failed.") : ok(found)];
  });
  return about("backups", verdicts);
}
