import { sql } from "drizzle-orm";
import { expect, it, onTestFinished } from "vitest";
import { openDatabase } from "../../src/db/database.ts";
import { openEmbeddedStore } from "../../src/db/embedded/store.ts";
import { workspaces } from "../../src/db/schema/shops.ts";
import { freshStore } from "../support/store.ts";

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
