import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { omit, pick } from "es-toolkit";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { defaultOwner } from "../../src/app/access/default-owner.ts";
import { createSignInLink, noteWebAddress } from "../../src/app/access/sign-in-links.ts";
import { seedModels } from "../../src/app/models/catalogue.ts";
import { draftView } from "../../src/app/replies/draft-view.ts";
import { freezesOf, rebuildFrozen, sha256 } from "../../src/app/studies/freeze.ts";
import { listStudies } from "../../src/app/studies/studies.ts";
import { Vault } from "../../src/app/vault.ts";
import { backup } from "../../src/cli/commands/backups.ts";
import { rotate } from "../../src/cli/commands/key.ts";
import { checkBackup } from "../../src/db/backup/load.ts";
import { undoMigrations } from "../../src/db/backup/migrations.ts";
import { revisions } from "../../src/db/schema/replies.ts";
import { restoreBackup } from "../../src/service/backups.ts";
import { keyFile, oldKeysFolder, openVault, replaceKeyFile } from "../../src/service/encryption-key.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { FIXTURE_KEY } from "../fixtures/stores/key.ts";
import { backupOf, contentsOf, entriesOf, FIXTURES, newPath, saidBy } from "../support/backups.ts";
import { freshStore, onServers } from "../support/store.ts";

let env;
let runtime;
let db;
beforeAll(async () => {
  env = await freshStore();
  runtime = await openRuntime(parseSettings({ ...env, ENCRYPTION_KEY: FIXTURE_KEY }), createLogger("silent"));
  db = runtime.app.db;
});
afterAll(() => runtime.close());

const NEWEST = FIXTURES.at(-1).path;
const run = (text) => db.execute(sql.raw(text));
const restore = async (path) => restoreBackup(db, await checkBackup(path), { move: true });

async function startFrom(path) {
  await undoMigrations(db);
  await restore(path);
}

async function backUp() {
  const path = newPath();
  await saidBy(() => backup(path, {}, parseSettings(env)));
  return path;
}

/** A backup's rows as objects, by table. */
function tablesIn(path) {
  const tables = {};
  let heading;
  for (const entry of entriesOf(path)) {
    if (entry.table) [heading, tables[entry.table]] = [entry, []];
    if (Array.isArray(entry)) {
      tables[heading.table].push(Object.fromEntries(heading.columns.map((name, at) => [name, entry[at]])));
    }
  }
  return tables;
}

const SEALED = /v1\.[\w-]{16}\.[\w-]+\.[\w-]{22}/g;
/** Wherever they are, so that a new place for them cannot be forgotten. */
const sealedValues = async () => JSON.stringify(await contentsOf(db)).match(SEALED);

it("a failed restore changes nothing, and a store that was only started takes a backup", async () => {
  await noteWebAddress(db, "http://localhost:8420");
  await createSignInLink(runtime.app, await defaultOwner(runtime.app, OPERATOR));
  const before = await contentsOf(db);
  expect(before.models).not.toEqual([]);
  // The last table's rows, so that all else has been loaded when a foreign key fails.
  const entries = entriesOf(NEWEST);
  const orphaned = entries.with(-2, entries.at(-2).with(0, "77"));
  await expect(restore(backupOf(orphaned))).rejects.toThrow(/Nothing was restored.*foreign key/);
  const renamed = entries.map((entry) => (entry.table === "watch" ? { ...entry, table: "clock" } : entry));
  await expect(restore(backupOf(renamed))).rejects.toThrow("does not have the tables and columns");
  expect(await contentsOf(db)).toEqual(before);

  await restore(NEWEST);
  await expect(restore(NEWEST)).rejects.toThrow("already has data (such as shops)");
});

it.each(FIXTURES)("this version opens the store of $name whole", async ({ path }) => {
  await startFrom(path);
  const now = tablesIn(await backUp());
  const stored = tablesIn(path);
  // A migration that changes stored values on purpose states its change here. The one reply that was approved with no
  // person, and not yet sent, is to be drafted again.
  const unsent = stored.replies.find(({ state }) => state === "approved");
  const anyTime = expect.any(String);
  const version = String(Number(unsent.version) + 1);
  Object.assign(unsent, { state: "received", approved_revision: null, version, state_since: anyTime, due_at: anyTime });
  stored.audit_events.push({ reply_id: unsent.id, event: "settings_changed", state: "received" });
  // It has moved to `card_requests`, and has a test of its own.
  for (const reply of stored.replies) delete reply.asked_in;
  // No fixture's shop has a group. That move has a test of its own.
  for (const shop of stored.shops) for (const column of ["chat_id", "topic_id"]) delete shop[column];
  const inTelegram = ["telegram_file_id", "message_id"];
  stored.file_messages = stored.file_jobs.map((job) => ({ job_id: job.id, ...pick(job, inTelegram) }));
  stored.file_jobs = stored.file_jobs.map((job) => omit(job, [...inTelegram, "shown_at", "due_at"]));
  for (const [table, rows] of Object.entries(stored)) {
    expect(rows, table).not.toEqual([]);
    expect(now[table], table).toHaveLength(rows.length);
    expect(now[table], table).toEqual(expect.arrayContaining(rows.map((row) => expect.objectContaining(row))));
  }

  const { app } = runtime;
  await seedModels(app);
  expect((await sealedValues()).map((sealed) => app.vault.opens(sealed))).toEqual([true, true, true, true]);
  for (const { replyId, number, text } of await db.select().from(revisions)) {
    expect((await draftView(app.db, replyId, number)).draft.text).toBe(text);
  }
  const [study] = await listStudies(app, OPERATOR);
  const [freeze] = await freezesOf(db, study);
  expect(sha256(await rebuildFrozen(app, OPERATOR, study.id, freeze))).toBe(freeze.sha256);
});

it.each([
  ["manager", "{1,2,3}"],
  ["owner", null],
])("the role %s, stored with all shops for a member or a link, then has %s", async (role, shops) => {
  let table;
  const entries = entriesOf(NEWEST).map((entry) => {
    table = entry.table ?? table;
    return Array.isArray(entry) && ["members", "invitations"].includes(table)
      ? entry.toSpliced(3, 2, role, null)
      : entry;
  });
  await startFrom(backupOf(entries));
  const seats = await run("select shop_ids::text from members union all select shop_ids::text from invitations");
  expect(seats.map(({ shop_ids }) => shop_ids)).toEqual([shops, shops]);
});

it("a backup from an older schema is restored, and then migrated", async () => {
  // The second migration added only generated columns, so these are also the rows of the first schema.
  const [header, ...rest] = entriesOf(FIXTURES[0].path);
  await startFrom(backupOf([{ ...header, schema: 1798268400000 }, ...rest]));
  expect([...(await run("select title_key from sales_products"))]).toEqual([{ title_key: "елочная кружка" }]);
});

it("every value, index and constraint comes back exactly, and an admin's own table is left alone", async () => {
  await run(String.raw`
    update budgets set spent = 9223372036854775807, month_ends_at = '2026-03-29 01:59:59.999999+03';
    update chats set send_after = 'infinity';
    update blind_scores set score = 0.33333334;
    update alerts set parts = array['a,b', '"', '', 'NULL', null];
    update asks set meaning = 'null', outcome = null, shop_ids = '{9007199254740993}',
      receipts = '{"n": 1.10, "big": 12345678901234567890123}', question = E'\\N\r\n\u2028\u0001🙂''';
    select setval('facts_id_seq', 9007199254740993);
    insert into studies (id, workspace_id, kind, name, protocol, protocol_hash, in_workers, cap, series_id)
      overriding system value select n, 1, 'visibility', '', '{}', '', false, 0, 1200 from generate_series(2, 1200) n;
    create table admins_notes as select 'mine' as note`);
  const shape = () =>
    run(`select indexdef as part from pg_indexes where schemaname = 'public'
      union all select conname || pg_get_constraintdef(oid) from pg_constraint where connamespace = 'public'::regnamespace
      union all select tgname from pg_trigger where not tgisinternal order by 1`).then((rows) => [...rows]);
  const before = [await contentsOf(db), await shape()];
  const path = await backUp();
  expect(Object.keys(before[0]).filter((name) => !(name in tablesIn(path)))).toEqual(["sequences", "admins_notes"]);

  await startFrom(path);
  expect([await contentsOf(db), await shape()]).toEqual(before);
});

it.runIf(onServers)("a backup holds nothing that was committed after it began", async () => {
  let path;
  await db.transaction(async (tx) => {
    await tx.execute(sql`lock table workspaces`);
    path = backUp();
    await expect
      .poll(
        async () =>
          (await run("select 1 from pg_locks where not granted and relation = 'workspaces'::regclass")).length,
      )
      .toBe(1);
    await tx.execute(sql`insert into workspaces (name) values ('late')`);
  });
  expect(tablesIn(await path).workspaces.map(({ name }) => name)).toEqual(["default"]);
});

it.skipIf(onServers)("the embedded engine reads the folders that released versions wrote", () => {
  // Another major version of Postgres does not, so moving to one needs a step that converts them.
  expect(readFileSync(join(env.DATA_DIR, "store", "PG_VERSION"), "utf8").trim()).toBe("19");
});

describe("rotating the key", () => {
  const NEW_KEY = "0b".repeat(32);
  const only = (hex) => new Vault(Buffer.from(hex.trim(), "hex"));
  const rotated = (keys) => saidBy(() => rotate(parseSettings({ ...env, ...keys })));
  const opened = async (vault) => (await sealedValues()).map((sealed) => vault.open(sealed)).sort();
  let tokens;
  beforeAll(async () => {
    await startFrom(NEWEST);
    tokens = await opened(only(FIXTURE_KEY));
  });

  /** Stops a rotation when the shops' tokens have the new key, and the setups' have not. */
  async function cutShort(keys) {
    await run("create trigger stop before update on setups execute function refuse_change()");
    await expect(rotated(keys)).rejects.toThrow();
    await run("drop trigger stop on setups");
  }

  it("says what is missing, and names the tokens that no key opens", async () => {
    await expect(rotated({})).rejects.toThrow("There is no key to rotate");
    await expect(rotated({ ENCRYPTION_KEY: FIXTURE_KEY })).rejects.toThrow("PREVIOUS_ENCRYPTION_KEY");
    const wrong = { ENCRYPTION_KEY: NEW_KEY, PREVIOUS_ENCRYPTION_KEY: "0c".repeat(32) };
    await expect(rotated(wrong)).rejects.toThrow("does not open the tokens of: Лавка wildberries, Лавка ozon");
    expect(await opened(only(FIXTURE_KEY))).toEqual(tokens);
  });

  it("in the settings loses no token, even when cut short", async () => {
    const keys = { ENCRYPTION_KEY: NEW_KEY, PREVIOUS_ENCRYPTION_KEY: FIXTURE_KEY };
    await cutShort(keys);
    await expect(opened(only(NEW_KEY))).rejects.toThrow("another key");
    expect(await opened(openVault(parseSettings({ ...env, ...keys })))).toEqual(tokens);

    expect(await rotated(keys)).toContain("Now remove PREVIOUS_ENCRYPTION_KEY");
    expect(await opened(only(NEW_KEY))).toEqual(tokens);
  });

  it("in the file loses no token, even when cut short, and a running process follows it", async () => {
    const path = keyFile(env.DATA_DIR);
    writeFileSync(path, NEW_KEY);
    const [reading, sealing] = [1, 2].map(() => openVault(parseSettings(env)));
    await Promise.all([replaceKeyFile(env.DATA_DIR), replaceKeyFile(env.DATA_DIR)]);
    await cutShort({});
    expect(await opened(openVault(parseSettings(env)))).toEqual(tokens);

    await rotated({});
    const newest = only(readFileSync(path, "utf8"));
    expect([await opened(newest), await opened(reading)]).toEqual([tokens, tokens]);
    expect(newest.open(sealing.seal("entered since"))).toBe("entered since");
    const folder = oldKeysFolder(env.DATA_DIR);
    const files = [path, ...readdirSync(folder).map((name) => join(folder, name))];
    expect(new Set(files.map((file) => readFileSync(file, "utf8"))).size).toBe(5);
    for (const file of files) expect(statSync(file).mode & 0o777).toBe(0o600);
  });
});
