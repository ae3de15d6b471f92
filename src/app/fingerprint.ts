import { createHash } from "node:crypto";

/** A short name for a value, the same on every machine. */
export function fingerprint(value: unknown, length = 12): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, length);
}
