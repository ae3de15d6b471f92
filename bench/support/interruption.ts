import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";

/** Runs work that starts servers. It is given a controller that a signal or a fault aborts, which then ends the process. */
export async function interruptible(work) {
  const interruption = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interruption.abort(signal));
  process.on("uncaughtException", (error) => interruption.abort(error));

  // Every server's folder goes under this one, so that even a start that was cut short leaves nothing behind.
  const scratch = mkdtempSync(join(tmpdir(), "otklik-bench-"));
  // Postgres may run as another user.
  chmodSync(scratch, 0o755);
  process.env.TMPDIR = scratch;
  const result = await work(interruption).catch((error) => interruption.abort(error));
  rmSync(scratch, { recursive: true, force: true });

  const { aborted, reason } = interruption.signal;
  if (!aborted) return result;
  console.error(typeof reason === "string" ? `Stopped by ${reason}.` : reason);
  process.exit(typeof reason === "string" ? 128 + constants.signals[reason] : 1);
}
