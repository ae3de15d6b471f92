import { randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../domain/user-error.ts";
import type { Settings } from "./settings.ts";

/** ENCRYPTION_KEY, or else a key that is generated once and kept in DATA_DIR. */
export function encryptionKey({ encryptionKey, dataDir }: Settings): Buffer {
  if (encryptionKey) return Buffer.from(encryptionKey, "hex");
  const path = join(dataDir, "encryption.key");
  if (!existsSync(path)) {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    const fresh = `${path}.${randomBytes(6).toString("hex")}`;
    writeFileSync(fresh, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
    try {
      // A link fails if the name is taken, so processes that start together end up with the same whole key.
      linkSync(fresh, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(fresh);
    }
  }
  const key = Buffer.from(readFileSync(path, "utf8").trim(), "hex");
  if (key.length !== 32) throw new UserError(`${path} must hold 64 hex digits. Restore it from a backup.`);
  return key;
}
