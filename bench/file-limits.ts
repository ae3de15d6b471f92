// Files at ten times each limit, each read in a process with a 1 GB heap: `npm run bench:files [-- PART_OF_A_NAME]`.
import { spawnSync } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { range } from "es-toolkit";
import * as LIMITS from "../src/tables/limits.ts";
import { rawWorkbook } from "../test/support/workbook.ts";

const READER = fileURLToPath(new URL("support/read-file.ts", import.meta.url));
const { MEGABYTE, MAX_FILE_BYTES, MAX_ROWS, MAX_COLUMNS, MAX_CELL_LENGTH } = LIMITS;

const TABLES = {
  reviews: { rating: "5", text: "Хорошо" },
  sales: { kind: "sale", line_id: "1", order_id: "1", sku: "1", quantity: "1", amount: "1", occurred_at: "2026-03-01" },
};

/** In pieces, since no string may be this long. */
function repeated(text, count) {
  const atOnce = Math.ceil(MEGABYTE / text.length);
  return [...Array(Math.floor(count / atOnce)).fill(Buffer.from(text.repeat(atOnce))), text.repeat(count % atOnce)];
}

const xmlRow = (cells) => `<row>${cells.map((cell) => `<c t="str"><v>${cell}</v></c>`).join("")}</row>`;

function inputsOf(table) {
  const [titles, cells] = [Object.keys(table), Object.values(table)];
  const [header, line] = [titles, cells].map((row) => `${row.join(";")}\n`);
  const top = xmlRow(titles);
  const long = (length) => [...cells.slice(0, -1), "я".repeat(length)];
  const short = "<row><c><v>5</v></c></row>";
  return {
    "bytes.csv": () => [header, ...repeated(line, Math.ceil((10 * MAX_FILE_BYTES) / Buffer.byteLength(line)))],
    "rows.csv": () => [header, ...repeated(`5${";".repeat(titles.length - 1)}\n`, 10 * MAX_ROWS)],
    "16-million-lines.csv": () => [header, ...repeated("5;\n", 16_000_000)],
    "empty-rows.csv": () => [header, line, ...repeated(";\n", 10 * LIMITS.MAX_EMPTY_ROWS), line],
    "columns.csv": () => [header.trim(), ...repeated(";a", 10 * MAX_COLUMNS), "\n", line],
    "cell.csv": () => [header, long(10 * MAX_CELL_LENGTH).join(";")],
    "row-length.csv": () => [header, long(10 * LIMITS.MAX_ROW_LENGTH).join(";")],
    "bytes.xlsx": () => ["PK\x03\x04", ...repeated("a", 10 * MAX_FILE_BYTES)],
    "million-rows.xlsx": () => rawWorkbook([[top, ...repeated(short, 1_000_000)]]),
    "rows.xlsx": () => rawWorkbook([[top, ...repeated(short, 10 * MAX_ROWS)]]),
    "columns.xlsx": () => rawWorkbook([[top, xmlRow(Array(10 * MAX_COLUMNS).fill("a"))]]),
    "cells.xlsx": () => rawWorkbook([[top, '<row r="3052"><c r="XFD3052"><v>1</v></c></row>']]),
    "formulas.xlsx": () =>
      rawWorkbook([[top, ...repeated(`<row>${"<c><f/></c>".repeat(100)}</row>`, LIMITS.MAX_DETAILED_CELLS / 10)]]),
    "cell.xlsx": () => rawWorkbook([[top, xmlRow(long(10 * MAX_CELL_LENGTH))]]),
    "unpacked.xlsx": () => rawWorkbook([[top, ...repeated(" ", 10 * LIMITS.MAX_UNPACKED_BYTES)]]),
    "sheets.xlsx": () => rawWorkbook(Array(10 * LIMITS.MAX_SHEETS).fill(top)),
    "shared-strings.xlsx": () => rawWorkbook([top], repeated("<si><t/></si>", 10 * LIMITS.MAX_SHARED_STRINGS)),
  };
}

const JSON_INPUTS = {
  "bytes.jsonl": () => repeated('{"rating":5}\n', Math.ceil((10 * MAX_FILE_BYTES) / 13)),
  "rows.jsonl": () => repeated('{"rating":5}\n', 10 * MAX_ROWS),
  "16-million-lines.jsonl": () => repeated("{}\n", 16_000_000),
  "16-million-items.json": () => ["[", ...repeated("{},", 16_000_000), "{}]"],
  "columns.jsonl": () => [`{${range(10 * MAX_COLUMNS).map((n) => `"${n}":1`)}}`],
  "cell.jsonl": () => [JSON.stringify({ text: "я".repeat(10 * MAX_CELL_LENGTH) })],
  "row-length.jsonl": () => [JSON.stringify({ text: "я".repeat(10 * LIMITS.MAX_ROW_LENGTH) })],
  "nesting.jsonl": () => [
    `{"text":${"[".repeat(10 * LIMITS.MAX_JSON_DEPTH)}${"]".repeat(10 * LIMITS.MAX_JSON_DEPTH)}}`,
  ],
};

const INPUTS = { reviews: { ...inputsOf(TABLES.reviews), ...JSON_INPUTS }, sales: inputsOf(TABLES.sales) };

const folder = await mkdtemp(join(tmpdir(), "otklik-limits-"));
console.log(`${cpus()[0].model}, Node ${process.version}`);
try {
  for (const [kind, inputs] of Object.entries(INPUTS)) {
    for (const [name, make] of Object.entries(inputs)) {
      if (!`${kind} ${name}`.includes(process.argv[2] ?? "")) continue;
      const path = join(folder, name);
      await writeFile(path, await make());
      const args = ["--max-old-space-size=1024", "--import", "tsx/esm", READER, kind, path];
      const { status, stdout } = spawnSync(process.execPath, args, { encoding: "utf8" });
      console.log(`${kind.padEnd(8)}${name.padEnd(24)}${stdout.trim() || "CRASHED"}`);
      if (status !== 0) process.exitCode = 1;
      await rm(path);
    }
  }
} finally {
  await rm(folder, { recursive: true });
}
