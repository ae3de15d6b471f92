import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, expect, it } from "vitest";
import { readParts, writeBackup } from "../../src/db/backup/file.ts";
import { checkBackup } from "../../src/db/backup/load.ts";
import { FIXTURES } from "../support/backups.ts";

const scratch = mkdtempSync(join(tmpdir(), "otklik-backup-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const whole = readFileSync(FIXTURES[0].path);
const lines = gunzipSync(whole).toString().trimEnd().split("\n");
const packed = (some) => gzipSync(`${some.join("\n")}\n`);
const withHeader = (changes) => packed(lines.with(0, JSON.stringify({ ...JSON.parse(lines[0]), ...changes })));
const flipped = (at) => whole.map((byte, index) => (index === at ? byte ^ 1 : byte));
const aRow = lines.findIndex((line) => line.startsWith("["));

it.each([
  ["an empty file", Buffer.alloc(0), "is cut short"],
  ["half a file", whole.subarray(0, whole.length / 2), "is cut short"],
  ["a file that lacks its last byte", whole.subarray(0, -1), "is cut short"],
  ["a valid archive of only the first lines", packed(lines.slice(0, 20)), "is cut short"],
  ["a bit flipped in the middle", flipped(whole.length >> 1), "is damaged"],
  ["a bit flipped in the checksum", flipped(whole.length - 6), "fails gzip's check"],
  ["a lost row", packed(lines.toSpliced(aRow, 1)), /has \d+ rows and should have/],
  ["a row of another width", packed(lines.with(aRow, "[]")), `line ${aRow + 1} does not fit`],
  ["two backups in one file", Buffer.concat([whole, whole]), "goes on after its end"],
  ["an unpacked backup", lines.join("\n"), "still compressed"],
  ["another program's archive", gzipSync("-- PostgreSQL database dump\n"), "is not an Otklik backup"],
  ["a newer format", withHeader({ otklikBackup: 2, version: "9.0.0", schema: "x" }), "newer version of Otklik (9.0.0)"],
  ["a newer schema", withHeader({ schema: 9e12, version: "9.0.0" }), "newer version of Otklik (9.0.0)"],
])("refuses %s", async (_, bytes, cause) => {
  const path = join(scratch, "bad.gz");
  writeFileSync(path, bytes);
  await expect(checkBackup(path)).rejects.toThrow(cause);
});

const HEADER = { version: "0.1.0", schema: 1, takenAt: "2026-01-01T00:00:00Z", move: false };
const HEADING = { table: "notes", columns: ["text"], lastIds: {} };

it("gives back rows of any length and script, from a file that only its owner reads", async () => {
  const path = join(scratch, "long.gz");
  const rows = ["ё\u2028🙂\r\n".repeat(100_000), "", null].map((text) => JSON.stringify([text]));
  expect(await writeBackup(path, HEADER, [HEADING, rows])).toBe(3);
  const parts = [];
  for await (const part of readParts(path)) parts.push(part);
  expect(parts.flat()).toEqual([HEADING, ...rows]);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

it("has no file under the final name while it writes, and leaves none at all if it fails", async () => {
  const folder = mkdtempSync(join(scratch, "failing-"));
  async function* failing() {
    yield HEADING;
    await expect.poll(() => readdirSync(folder)).toEqual([expect.stringMatching(/\.partial$/)]);
    throw new Error("the store went away");
  }
  await expect(writeBackup(join(folder, "half.gz"), HEADER, failing())).rejects.toThrow("the store went away");
  expect(readdirSync(folder)).toEqual([]);
});
