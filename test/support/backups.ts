import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { sql } from "drizzle-orm";
import { inject, vi } from "vitest";
import { jsonLines } from "./command.ts";

const folder = fileURLToPath(new URL("../fixtures/stores", import.meta.url));

/** Oldest first. */
export const FIXTURES = readdirSync(folder)
  .filter((name) => name.endsWith(".jsonl.gz"))
  .sort()
  .map((name) => ({ name, path: join(folder, name) }));

export const newPath = () => join(inject("scratch"), `${randomUUID()}.jsonl.gz`);

export const entriesOf = (path) => jsonLines(gunzipSync(readFileSync(path)).toString());

export function fileOf(bytes) {
  const path = newPath();
  writeFileSync(path, bytes);
  return path;
}

export const backupOf = (entries) => fileOf(gzipSync(entries.map((entry) => `${JSON.stringify(entry)}\n`).join("")));

/** Every row and sequence, read without the backup's own code. */
export function contentsOf(db) {
  return db.transaction(async (tx) => {
    await tx.execute(sql`set local timezone = 'UTC'`);
    const sequences = sql`select sequencename || ' ' || last_value as row from pg_sequences where schemaname = 'public'`;
    const read = async (query) => (await tx.execute(query)).map(({ row }) => row).sort();
    const contents = { sequences: await read(sequences) };
    for (const name of await read(sql`select tablename as row from pg_tables where schemaname = 'public'`)) {
      contents[name] = await read(sql`select whole::text as row from ${sql.identifier(name)} whole`);
    }
    return contents;
  });
}

/** All that a command run in this process says. */
export async function saidBy(command) {
  const lines = [];
  const spies = ["log", "error"].map((to) => vi.spyOn(console, to).mockImplementation((line) => lines.push(line)));
  try {
    await command();
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
  return lines.join("\n");
}
