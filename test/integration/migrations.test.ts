import { getTableName, is, sql } from "drizzle-orm";
import { PgTable } from "drizzle-orm/pg-core";
import { expect, it, onTestFinished } from "vitest";
import { openDatabase } from "../../src/db/database.ts";
import { openEmbeddedStore } from "../../src/db/embedded/store.ts";
import { workspaces } from "../../src/db/schema/shops.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { freshStore, onServers } from "../support/store.ts";

it("processes that start together on an empty store take turns to migrate it", async () => {
  const { DATA_DIR, DATABASE_URL } = await freshStore();
  const store = DATABASE_URL ? undefined : await openEmbeddedStore(DATA_DIR);
  onTestFinished(() => store?.close());
  const address = store ? { socketDir: store.socketDir } : { url: DATABASE_URL };
  const first = await openDatabase(address);
  await first.db.execute(sql`drop schema public, drizzle cascade`);
  await first.db.execute(sql`create schema public`);
  await first.close();

  const opened = await Promise.all([1, 2, 3].map(() => openDatabase(address)));
  for (const { db, close } of opened) {
    expect(await db.select().from(workspaces)).toEqual([]);
    await close();
  }
});

it("a release refuses a store that a newer one has migrated", async () => {
  const open = (env) => openRuntime(parseSettings(env), createLogger("silent"));
  const env = await freshStore();
  const newer = await open(env);
  onTestFinished(() => newer.close());
  await newer.app.db.execute(sql`insert into drizzle.__drizzle_migrations (hash, created_at) values ('later', 9e12)`);
  await expect(open(env)).rejects.toThrow("A newer release of Otklik has migrated this store");
});

it("the migrations make every table and column that the schema declares, each under a name of its own", async () => {
  const modules = Object.values(import.meta.glob("../../src/db/schema/*.ts", { eager: true }));
  const tables = modules.flatMap(Object.values).filter((one) => is(one, PgTable));
  expect(new Set(tables.map(getTableName)).size).toBe(tables.length);
  const { DATA_DIR, DATABASE_URL } = await freshStore();
  const store = DATABASE_URL ? undefined : await openEmbeddedStore(DATA_DIR);
  onTestFinished(() => store?.close());
  const { db, close } = await openDatabase(store ? { socketDir: store.socketDir } : { url: DATABASE_URL });
  onTestFinished(close);
  for (const table of tables) expect(await db.select().from(table).limit(0)).toEqual([]);
});

it.runIf(onServers)(
  "sessions neither compile queries nor give them helpers, which cost more than they save",
  async () => {
    const { db, close } = await openDatabase({ url: (await freshStore()).DATABASE_URL });
    onTestFinished(close);
    expect([...(await db.execute(sql`show jit`))]).toEqual([{ jit: "off" }]);
    expect([...(await db.execute(sql`show max_parallel_workers_per_gather`))]).toEqual([
      { max_parallel_workers_per_gather: "0" },
    ]);
  },
);
