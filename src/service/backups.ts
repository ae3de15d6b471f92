import postgres from "postgres";
import { noteRestore } from "../app/replies/publishing/after-restore.ts";
import { holdForOwners, type RestoredWorkspace } from "../app/replies/publishing/restored-access.ts";
import { lockedTokens } from "../app/shops/sealed-tokens.ts";
import type { Vault } from "../app/vault.ts";
import { dropUnhandledUpdates } from "../bot/store/updates.ts";
import { dump } from "../db/backup/dump.ts";
import { dumpEmbedded } from "../db/backup/embedded.ts";
import type { Backup } from "../db/backup/load.ts";
import { load } from "../db/backup/load.ts";
import type { Db } from "../db/database.ts";
import type { MoveDoubt } from "../db/embedded/moved.ts";
import { closingForGood, finishingMove } from "../db/embedded/moved.ts";
import { UserError } from "../domain/user-error.ts";
import { withBareStore } from "./bare-store.ts";
import { ensureKey } from "./encryption-key.ts";
import { PACKAGE } from "./package.ts";
import type { Settings } from "./settings.ts";

/** Returns the number of rows. */
export function saveBackup(settings: Settings, file: string, move: boolean): Promise<number> {
  const { servers, dataDir } = settings;
  const { version } = PACKAGE;
  if (servers) return withBareStore(settings, { alone: false }, (db) => dump(db, file, { version, move }));
  if (!move) return dumpEmbedded(dataDir, file, version);
  return withBareStore(settings, { alone: true }, (db) =>
    closingForGood(dataDir, (takenAt) => dump(db, file, { version, move, movedFrom: dataDir, takenAt })),
  );
}

/** With `move`, the old store is known to have sent nothing since the backup, so nothing is held or returned. */
export async function restoreBackup(db: Db, backup: Backup, { move }: { move: boolean }): Promise<RestoredWorkspace[]> {
  try {
    return await db.transaction(async (tx) => {
      await load(tx, backup);
      if (move) return [];
      await dropUnhandledUpdates(tx);
      await noteRestore(tx, new Date(backup.takenAt));
      return holdForOwners(tx, backup.takenAt);
    });
  } catch (error) {
    const cause = error instanceof Error && error.cause;
    if (!(cause instanceof postgres.PostgresError)) throw error;
    // An error about a value quotes it, and it may be a buyer's words.
    const why = cause.code.startsWith("22") ? "a value in the backup does not fit its column" : cause.message;
    throw new UserError(`Nothing was restored: ${why} (${cause.code}).`);
  }
}

/** Fills the settings' empty store. Says why a move could not be trusted, what is held, and whose tokens the key does not open. */
export function restoreInto(settings: Settings, vault: Vault, backup: Backup, move: boolean) {
  return withBareStore(settings, { alone: true }, async (db) => {
    async function fill(doubt?: MoveDoubt) {
      return { doubt, held: await restoreBackup(db, backup, { move: move && !doubt }) };
    }
    // A restore without --move counts too: its store will send replies.
    const filled = await (backup.move ? finishingMove(backup.movedFrom, backup.takenAt, fill) : fill());
    await ensureKey(settings, db);
    return { ...filled, locked: await lockedTokens(db, vault) };
  });
}
