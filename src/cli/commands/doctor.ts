import { examine } from "../../service/doctor/examine.ts";
import type { Finding } from "../../service/doctor/finding.ts";
import { environment } from "../../service/settings.ts";
import { print, printJson } from "../output.ts";

function show({ check, subject, status, detail, fix }: Finding): void {
  print(`${status.padEnd(8)} ${subject === null ? check : `${check} ${subject}`}: ${detail}`);
  if (fix) print(`${" ".repeat(8)} → ${fix}`);
}

export async function doctor({ json, timeout }: { json?: boolean; timeout?: number }): Promise<void> {
  const counts = { ok: 0, warning: 0, broken: 0, skipped: 0 };
  for await (const finding of examine(environment(), timeout)) {
    counts[finding.status]++;
    (json ? printJson : show)(finding);
  }
  console[json || counts.broken > 0 ? "error" : "log"](
    `Broken: ${counts.broken}, warnings: ${counts.warning}, skipped: ${counts.skipped}.`,
  );
  // A call that ran out of time may hold its socket for long yet.
  await new Promise((flushed) => process.stdout.write("", flushed));
  process.exit(counts.broken > 0 ? 1 : 0);
}
