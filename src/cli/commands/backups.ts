import { existsSync } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { dirname } from "node:path";
import type { RestoredWorkspace } from "../../app/replies/publishing/restored-access.ts";
import { checkBackup } from "../../db/backup/load.ts";
import type { MoveDoubt } from "../../db/embedded/moved.ts";
import { hasEmbeddedStore } from "../../db/embedded/store.ts";
import { UserError } from "../../domain/user-error.ts";
import { restoreInto, saveBackup } from "../../service/backups.ts";
import { keyFile, openVault } from "../../service/encryption-key.ts";
import { environment, parseSettings } from "../../service/settings.ts";
import { print } from "../output.ts";
import { lockedTokensText } from "./key.ts";

export async function backup(file: string, { move = false }, settings = parseSettings(environment())): Promise<void> {
  const { servers, dataDir } = settings;
  if (move && servers) throw new UserError("--move leaves the embedded store, so run it without DATABASE_URL.");
  // Opening it would make an empty one, whose backups would look like success.
  if (!servers && !hasEmbeddedStore(dataDir)) {
    throw new UserError(`There is no store in ${dataDir}. Set DATA_DIR, or run this in the folder that has .env.`);
  }
  if (existsSync(file)) throw new UserError(`${file} exists, and would be lost. Choose another name.`);
  await access(dirname(file), constants.W_OK).catch(() => {
    throw new UserError(`The folder ${dirname(file)} does not exist or cannot be written to.`);
  });

  const rows = await saveBackup(settings, file, move);
  const key = settings.encryptionKey ? "ENCRYPTION_KEY" : keyFile(dataDir);
  print(`Saved ${rows} rows to ${file}.`, `The encryption key is not in it. Keep a copy of ${key} in another place.`);
  if (move)
    print("This store is now closed. Set DATABASE_URL and REDIS_URL, and run `otklik restore --move` on the file.");
}

const MOVE_DOUBTS: Record<MoveDoubt, string> = {
  restored_before: "This move was restored before, and that store may have sent replies.",
  not_closed: "The old store can't be seen from here, closed by this move, so a store may have sent replies since.",
  too_old: "This move began over an hour ago, so a store may have sent replies since.",
};

function printHeld(held: RestoredWorkspace[]): void {
  print(
    "Publishing is paused, and unused invitations, API tokens and browser sign-ins are void.",
    "People, shops, groups and facts that were removed after the backup are back, and so are earlier roles, modes and tokens.",
  );
  for (const { name, people, shops } of held) {
    print(
      `Workspace "${name}"`,
      `  Who has access: ${people.map(({ name, role }) => `${name} (${role})`).join(", ") || "nobody"}`,
      `  Shops: ${shops.map(({ name, mode }) => `${name} (${mode} mode)`).join(", ") || "none"}`,
    );
  }
  print(
    "An owner should check /people, /shops and /knowledge in the bot, and then send /resume.",
    "With no bot, correct the modes with `otklik shop mode`, and then run `otklik resume`.",
  );
}

export async function restore(
  file: string,
  { move = false, check = false },
  settings = parseSettings(environment()),
): Promise<void> {
  // It is read twice, which a pipe cannot be.
  if (!(await stat(file).catch(() => undefined))?.isFile()) throw new UserError(`There is no file named ${file}.`);
  const found = await checkBackup(file);
  if (move && !found.move) {
    throw new UserError(
      `${file} was made without --move, so its store may have sent replies since. ` +
        "Make a new backup with `otklik backup --move`, or restore this one without --move.",
    );
  }
  const contents = `${found.rows} rows, as of ${found.takenAt}`;
  if (check) return print(`${file} is whole: ${contents}.`);

  const vault = openVault(settings);
  const { doubt, held, locked } = await restoreInto(settings, vault, found, move);
  print(`Restored ${contents}.`);
  if (move && doubt) print(MOVE_DOUBTS[doubt]);
  if (!found.move || doubt) print("Make sure that no other store with this data runs again: both would answer buyers.");
  print(
    move && !doubt
      ? "No reply is held."
      : "For 14 days, a reply to anything written before now needs a fresh approval, as it may have been sent.",
  );
  if (held.length > 0) printHeld(held);
  if (locked.length > 0) console.error(lockedTokensText(locked, vault));
}
