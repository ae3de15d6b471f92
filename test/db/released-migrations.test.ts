import { readMigrationFiles } from "drizzle-orm/migrator";
import { expect, it } from "vitest";
import { MIGRATIONS } from "../../src/db/database.ts";

/** Each one's time in the journal and SHA-256. Add a line at a release, and never change one. */
const RELEASED = [
  [1798268400000, "5988158d7922f92622d52956f313cb2045b4d94368571eac35fee741770742c8"],
  [1798604319644, "0ececca6eb033f61ed870ec74dbd159269c4e22afac6b35543842b9bb1373c2d"],
  [1798608082876, "3ef8e64d29910e4a0e4e592b070722a8406e55b2d217e92bd380937d9be08472"],
];

const migrations = readMigrationFiles({ migrationsFolder: MIGRATIONS });

it("no released migration is edited, moved or removed, since stores that have run it never run it again", () => {
  expect(migrations.slice(0, RELEASED.length).map(({ folderMillis, hash }) => [folderMillis, hash])).toEqual(RELEASED);
});

it("each migration is dated after the one before, or an existing store would skip it", () => {
  const times = migrations.map(({ folderMillis }) => folderMillis);
  expect(times).toEqual([...new Set(times)].sort((a, b) => a - b));
});
