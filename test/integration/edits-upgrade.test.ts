import { expect, it } from "vitest";
import { addPerson } from "../../src/app/access/identities.ts";
import { identify } from "../../src/app/access/sign-in.ts";
import { colleagueEditing } from "../../src/app/inbox/editing.ts";
import { nextAwaited } from "../../src/bot/store/outbox.ts";
import { checkBackup } from "../../src/db/backup/load.ts";
import { restoreBackup } from "../../src/service/backups.ts";
import { withBareStore } from "../../src/service/bare-store.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { backupOf, entriesOf, FIXTURES } from "../support/backups.ts";
import { freshStore } from "../support/store.ts";

const GROUP = -77;

/** Changes the first row of a backup's table that `wanted` accepts, and returns it. */
function changeRow(entries, name, changes, wanted = () => true) {
  const start = entries.findIndex(({ table }) => table === name);
  const { columns } = entries[start];
  const named = (row) => Object.fromEntries(columns.map((column, at) => [column, row[at]]));
  const at = entries.findIndex((row, index) => index > start && wanted(named(row)));
  entries[at] = Object.values({ ...named(entries[at]), ...changes });
  return named(entries[at]);
}

it("a released store keeps its people, the hold of an edit under way, and the card that a chat is owed", async () => {
  const entries = entriesOf(FIXTURES.at(-1).path);
  const reply = changeRow(entries, "replies", { asked_in: `${GROUP}` }, ({ state }) => state === "awaiting_approval");
  const typing = { reply_id: reply.id, revision: reply.revision, created_at: new Date().toISOString() };
  const prompt = changeRow(entries, "prompts", typing);
  const { name } = changeRow(entries, "members", {}, ({ id }) => id === prompt.person_id);
  const replyId = Number(reply.id);

  await withBareStore(parseSettings(await freshStore()), { alone: true }, async (db) => {
    await restoreBackup(db, await checkBackup(backupOf(entries)), { move: true });
    const known = await identify({ db }, { telegramId: Number(prompt.person_id) });
    expect(known).toMatchObject({ id: Number(prompt.person_id), name });
    const newcomer = await addPerson(db, {
      name: "Нина",
      role: "manager",
      workspaceId: known.workspaceId,
      shopIds: [],
    });
    expect(newcomer).toBeGreaterThan(known.id);
    expect(await colleagueEditing(db, newcomer, replyId)).toBe(name);
    expect(await colleagueEditing(db, Number(prompt.person_id), replyId)).toBeUndefined();
    expect(await nextAwaited({ db }, GROUP)).toMatchObject({ type: "card", replyId, revision: Number(reply.revision) });
  });
});
