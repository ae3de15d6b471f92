import postgres from "postgres";
import { type Backup, load } from "../../../db/backup/load.ts";
import type { Db } from "../../../db/database.ts";
import { UserError } from "../../../domain/user-error.ts";
import { noteRestore } from "../../replies/publishing/after-restore.ts";

/** With `move`, the old store is known to have sent nothing since the backup, so no reply is held. */
export async function restoreBackup(db: Db, backup: Backup, { move }: { move: boolean }): Promise<void> {
  try {
    await db.transaction(async (tx) => {
      await load(tx, backup);
      if (!move) await noteRestore(tx, new Date(backup.takenAt));
    });
  } catch (error) {
    const cause = error instanceof Error && error.cause;
    if (!(cause instanceof postgres.PostgresError)) throw error;
    // An error about a value quotes it, and it may be a buyer's words.
    const why = cause.code.startsWith("22") ? "a value in the backup does not fit its column" : cause.message;
    throw new UserError(`Nothing was restored: ${why} (${cause.code}).`);
  }
}
