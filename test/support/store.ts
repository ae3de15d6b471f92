import { randomBytes } from "node:crypto";
import { cp, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import postgres from "postgres";
import { inject } from "vitest";

const { TEST_DATABASE_URL, TEST_REDIS_URL } = process.env;

export const onServers = Boolean(TEST_DATABASE_URL);

/** Settings for an empty store: embedded, or a new database and Redis prefix on the servers that TEST_* name. */
export async function freshStore() {
  const DATA_DIR = await mkdtemp(join(inject("scratch"), "store-"));
  if (!onServers) {
    await cp(join(inject("scratch"), "template", "store"), join(DATA_DIR, "store"), { recursive: true });
    return { DATA_DIR };
  }
  const name = `otklik_test_${randomBytes(6).toString("hex")}`;
  const admin = postgres(TEST_DATABASE_URL, { max: 1 });
  await admin`create database ${admin(name)}`.finally(() => admin.end());
  const url = new URL(TEST_DATABASE_URL);
  url.pathname = name;
  return { DATA_DIR, DATABASE_URL: url.href, REDIS_URL: TEST_REDIS_URL, REDIS_PREFIX: name };
}
