import { randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import lockfile from "proper-lockfile";
import { Vault } from "../app/shops/vault.ts";
import { flushFolder, writeWhole } from "../db/whole-file.ts";
import { UserError } from "../domain/user-error.ts";
import type { Settings } from "./settings.ts";

export const keyFile = (dataDir: string) => join(dataDir, "encryption.key");
export const oldKeysFolder = (dataDir: string) => join(dataDir, "old-keys");

const newKey = () => `${randomBytes(32).toString("hex")}\n`;

function readKey(path: string): Buffer {
  const key = Buffer.from(readFileSync(path, "utf8").trim(), "hex");
  if (key.length !== 32) throw new UserError(`${path} must hold 64 hex digits. Restore it from a backup.`);
  return key;
}

/** ENCRYPTION_KEY, or else a key that is generated once and kept in DATA_DIR. */
export function encryptionKey({ encryptionKey, dataDir }: Settings): Buffer {
  if (encryptionKey) return Buffer.from(encryptionKey, "hex");
  const path = keyFile(dataDir);
  if (!existsSync(path)) {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    const fresh = `${path}.${randomBytes(6).toString("hex")}`;
    writeFileSync(fresh, newKey(), { mode: 0o600, flush: true });
    try {
      // A link fails if the name is taken, so processes that start together end up with the same whole key.
      linkSync(fresh, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(fresh);
    }
  }
  return readKey(path);
}

/** The keys that exist now, the one that seals first. Generates none. */
function existingKeys({ encryptionKey, previousEncryptionKey, dataDir }: Settings): Buffer[] {
  const given = [encryptionKey, previousEncryptionKey].flatMap((key) => (key ? Buffer.from(key, "hex") : []));
  if (encryptionKey) return given;
  // Or an earlier key would become the one that seals.
  if (!existsSync(keyFile(dataDir))) return [];
  const current = readKey(keyFile(dataDir));
  const folder = oldKeysFolder(dataDir);
  const old = existsSync(folder) ? readdirSync(folder).filter((name) => /^[^.].*\.key$/.test(name)) : [];
  return [current, ...old.map((name) => readKey(join(folder, name))), ...given];
}

/** Seals with the current key, and opens with the earlier ones too. */
export function openVault(settings: Settings): Vault {
  encryptionKey(settings);
  return new Vault(() => existingKeys(settings));
}

/** Puts a new key in the key file. The old one is on the disk first, so at no moment is a token without its key. */
export async function replaceKeyFile(dataDir: string): Promise<void> {
  const [path, folder] = [keyFile(dataDir), oldKeysFolder(dataDir)];
  // Of two rotations at once, one would overwrite the other's new key without keeping it.
  const unlock = await lockfile.lock(path, { stale: 3000, retries: { retries: 20, factor: 1, minTimeout: 250 } });
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    await flushFolder(dataDir);
    const until = new Date().toISOString().replaceAll(":", "-");
    await writeWhole(join(folder, `until-${until}.key`), readFileSync(path, "utf8"));
    await writeWhole(path, newKey());
  } finally {
    await unlock();
  }
}
