import { randomBytes } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import lockfile from "proper-lockfile";
import { lockedTokens } from "../app/shops/sealed-tokens.ts";
import { Vault } from "../app/vault.ts";
import type { Db } from "../db/database.ts";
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

/** The key that seals: ENCRYPTION_KEY, or else the one in DATA_DIR. */
export function currentKey({ encryptionKey, dataDir }: Settings): Buffer | undefined {
  if (encryptionKey) return Buffer.from(encryptionKey, "hex");
  return existsSync(keyFile(dataDir)) ? readKey(keyFile(dataDir)) : undefined;
}

function earlierKeys({ encryptionKey, previousEncryptionKey, dataDir }: Settings): Buffer[] {
  const folder = oldKeysFolder(dataDir);
  const files = !encryptionKey && existsSync(folder) ? readdirSync(folder) : [];
  return [
    ...files.filter((name) => /^[^.].*\.key$/.test(name)).map((name) => readKey(join(folder, name))),
    ...(previousEncryptionKey ? [Buffer.from(previousEncryptionKey, "hex")] : []),
  ];
}

/** Seals with the current key, and opens with the earlier ones too. It generates none. */
export function openVault(settings: Settings): Vault {
  return new Vault(() => {
    const current = currentKey(settings);
    // Without a current key, an earlier one would become the one that seals.
    return current ? [current, ...earlierKeys(settings)] : [];
  });
}

export function generateKeyFile(dataDir: string): void {
  const path = keyFile(dataDir);
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const fresh = `${path}.${randomBytes(6).toString("hex")}`;
  try {
    writeFileSync(fresh, newKey(), { mode: 0o600, flush: true });
    // A link fails if the name is taken, so processes that start together end up with the same whole key.
    linkSync(fresh, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    rmSync(fresh, { force: true });
  }
  flushFolder(dataDir);
}

/** Generates the key file if there is no key, unless stored tokens need the missing one: a new key would hide the loss. */
export async function ensureKey(settings: Settings, db: Db): Promise<void> {
  if (currentKey(settings)) return;
  const locked = await lockedTokens(db, new Vault(() => earlierKeys(settings)));
  if (locked.length === 0) generateKeyFile(settings.dataDir);
}

export function missingKeyText({ dataDir }: Settings): string {
  return `Shops have tokens, but ENCRYPTION_KEY is not set and ${keyFile(dataDir)} is missing.`;
}

/** Puts a new key in the key file. The old one is on the disk first, so at no moment is a token without its key. */
export async function replaceKeyFile(dataDir: string): Promise<void> {
  const [path, folder] = [keyFile(dataDir), oldKeysFolder(dataDir)];
  // Of two rotations at once, one would overwrite the other's new key without keeping it.
  const unlock = await lockfile.lock(path, { stale: 3000, retries: { retries: 20, factor: 1, minTimeout: 250 } });
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    flushFolder(dataDir);
    const until = new Date().toISOString().replaceAll(":", "-");
    await writeWhole(join(folder, `until-${until}.key`), readFileSync(path, "utf8"));
    await writeWhole(path, newKey());
  } finally {
    await unlock();
  }
}
