import { MISSING_KEY_FIX, type Vault, WRONG_KEY_FIX } from "../../app/vault.ts";
import { printable } from "../../documents/as-text.ts";
import { UserError } from "../../domain/user-error.ts";
import { currentKey, generateKeyFile, keyFile, oldKeysFolder } from "../../service/encryption-key.ts";
import { rotateKey } from "../../service/rotate-key.ts";
import { environment, parseSettings } from "../../service/settings.ts";
import { print } from "../output.ts";

const MOST_NAMED = 10;

export function lockedTokensText(owners: readonly string[], vault: Vault): string {
  const more = owners.length > MOST_NAMED ? ` and ${owners.length - MOST_NAMED} more` : "";
  return (
    `The encryption key does not open the tokens of: ${printable(owners.slice(0, MOST_NAMED).join(", "))}${more}. ` +
    (vault.keyIsKept ? WRONG_KEY_FIX : MISSING_KEY_FIX)
  );
}

export async function rotate(settings = parseSettings(environment())): Promise<void> {
  const { encryptionKey, previousEncryptionKey, dataDir } = settings;
  const { resealed, locked, vault } = await rotateKey(settings);
  print(`Tokens encrypted with the new key: ${resealed}.`);
  if (!encryptionKey) {
    print(`Keep a copy of ${keyFile(dataDir)}. Earlier backups need the keys in ${oldKeysFolder(dataDir)}.`);
  } else print("Restart any process that does not have the new ENCRYPTION_KEY yet: it can open no token now.");
  if (locked.length > 0) throw new UserError(lockedTokensText(locked, vault));
  if (previousEncryptionKey) print("Now remove PREVIOUS_ENCRYPTION_KEY. Keep that key as long as earlier backups.");
}

/** The way on after a key is lost for good. Sealed tokens stay, so that the old key still helps if it turns up. */
export function startAnew(settings = parseSettings(environment())): void {
  if (currentKey(settings)) throw new UserError("There is a key already. To change it, run `otklik key rotate`.");
  generateKeyFile(settings.dataDir);
  print(
    `Made a new key in ${keyFile(settings.dataDir)}. Keep a copy of it in another place.`,
    "Now enter each shop's token again, in the bot or with `otklik shop token`.",
  );
}
