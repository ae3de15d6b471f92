// The process that makes a daily backup. Its arguments are DATA_DIR, the file to write and Otklik's version.
import { setPriority } from "node:os";
import { z } from "zod";
import { dumpEmbedded } from "../../../db/backup/embedded.ts";
import { DISK_FULL, meansFullDisk } from "../../../db/failures.ts";
import { UserError } from "../../../domain/user-error.ts";

const LOW_PRIORITY = 10;

function report(error: unknown): void {
  const fromSystem = error instanceof Error && "syscall" in error;
  const known = error instanceof UserError || fromSystem ? error.message : undefined;
  process.send?.(meansFullDisk(error) ? DISK_FULL : (known ?? "An unexpected error."), () => process.exit(1));
}

const [dataDir, path, version] = z.tuple([z.string(), z.string(), z.string()]).parse(process.argv.slice(2));
setPriority(LOW_PRIORITY);
process.on("uncaughtException", report).on("disconnect", () => process.exit(1));
await dumpEmbedded(dataDir, path, version).then(() => process.exit(0), report);
