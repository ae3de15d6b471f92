import { existsSync } from "node:fs";
import { lockedTokens, resealTokens } from "../app/shops/sealed-tokens.ts";
import { schemaOf } from "../db/backup/migrations.ts";
import { hasEmbeddedStore } from "../db/embedded/store.ts";
import { UserError } from "../domain/user-error.ts";
import { withBareStore } from "./bare-store.ts";
import { currentKey, generateKeyFile, keyFile, openVault, replaceKeyFile } from "./encryption-key.ts";
import type { Settings } from "./settings.ts";

function refuseWithoutNewKey({ encryptionKey, previousEncryptionKey, dataDir }: Settings): void {
  if (encryptionKey && (previousEncryptionKey ?? encryptionKey).toLowerCase() === encryptionKey.toLowerCase()) {
    throw new UserError(
      "First put the present key in PREVIOUS_ENCRYPTION_KEY and a new one (`openssl rand -hex 32`) in " +
        "ENCRYPTION_KEY, and restart every Otklik process. Then run this again.",
    );
  }
  if (!encryptionKey && !previousEncryptionKey && !existsSync(keyFile(dataDir))) {
    throw new UserError(
      `There is no key to rotate: ENCRYPTION_KEY is not set, and ${keyFile(dataDir)} does not exist.`,
    );
  }
}

/** Seals every token with a new key. Says how many, and whose tokens no key opens. */
export async function rotateKey(settings: Settings) {
  const { encryptionKey, dataDir, servers } = settings;
  refuseWithoutNewKey(settings);
  const noStore = new UserError("There are no tokens here: Otklik has never run on this store. Check the settings.");
  if (!servers && !hasEmbeddedStore(dataDir)) throw noStore;

  const vault = openVault(settings);
  return withBareStore(settings, { alone: false }, async (db) => {
    if (!(await schemaOf(db))) throw noStore;
    if (!currentKey(settings)) generateKeyFile(dataDir);
    else if (!encryptionKey) await replaceKeyFile(dataDir);
    return { resealed: await resealTokens(db, vault), locked: await lockedTokens(db, vault), vault };
  });
}
