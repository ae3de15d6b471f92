// A backup is JSON Lines under gzip: a header, each table's heading followed by its rows, and an end. A row is an
// array of values in Postgres's own text form, so no number or time ever passes through a JavaScript type.
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip, createGzip } from "node:zlib";
import { z } from "zod";
import { UserError } from "../../domain/user-error.ts";
import { writeWhole } from "../whole-file.ts";

const FORMAT = 1;
const OPENING = '{"otklikBackup":';

const versionsSchema = z.object({ otklikBackup: z.int().positive(), version: z.string().regex(/^[\w.+-]{1,40}$/) });
const headerSchema = versionsSchema.extend({
  /** The time of the newest migration that the store had. */
  schema: z.int(),
  takenAt: z.iso.datetime(),
  /** The store was closed for good, so nothing has happened in it since. */
  move: z.boolean(),
  /** The closed store's DATA_DIR, which records whether the move has been finished. */
  movedFrom: z.string().optional(),
});
const headingSchema = z.object({
  table: z.string(),
  columns: z.array(z.string()),
  /** For each column that numbers itself, the last number that it gave out. */
  lastIds: z.record(z.string(), z.string().regex(/^\d+$/)),
});
const entrySchema = z.union([z.array(z.string().nullable()), headingSchema, z.object({ rows: z.int() })]);

export type Header = Omit<z.infer<typeof headerSchema>, "otklikBackup">;
export type Heading = z.infer<typeof headingSchema>;
/** A table's heading, or some of its rows, each as a JSON array. */
export type Part = Heading | string[];

/** A pipeline's error also reaches whoever reads its last stream, and is dealt with there. */
const seenByReader = () => {};

/** Returns the number of rows. */
export async function writeBackup(path: string, header: Header, parts: AsyncIterable<Part>): Promise<number> {
  let rows = 0;
  async function* lines() {
    yield `${JSON.stringify({ otklikBackup: FORMAT, ...header })}\n`;
    for await (const part of parts) {
      if (Array.isArray(part)) rows += part.length;
      yield `${Array.isArray(part) ? part.join("\n") : JSON.stringify(part)}\n`;
    }
    yield `${JSON.stringify({ rows })}\n`;
  }
  const packed = pipeline(lines, createGzip(), seenByReader);
  await writeWhole(path, packed).finally(() => packed.destroy());
  return rows;
}

const damaged = (path: string, why: string) => new UserError(`${path} is damaged: ${why}. Use another backup.`);
const cutShort = (path: string) =>
  new UserError(`${path} is cut short: its end is missing. Copy it again, or use another backup.`);
const foreign = (path: string) =>
  new UserError(`${path} is not an Otklik backup. Give the file as \`otklik backup\` wrote it, still compressed.`);

export function fromNewerVersion(path: string, version: string): UserError {
  return new UserError(`${path} was made by a newer version of Otklik (${version}). Update Otklik, then restore.`);
}

/** Not `readline`, which in later versions of Node also breaks a line at U+2028 in a buyer's text. */
async function* linesOf(path: string): AsyncGenerator<string[]> {
  const text = pipeline(createReadStream(path), createGunzip(), seenByReader).setEncoding("utf8");
  let begun = false;
  let rest = "";
  try {
    for await (const chunk of text as AsyncIterable<string>) {
      if (!begun && !OPENING.startsWith(chunk.slice(0, OPENING.length))) throw foreign(path);
      begun = true;
      const lines = chunk.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      if (lines.length > 0) yield lines;
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "Z_BUF_ERROR") throw cutShort(path);
    if (code !== "Z_DATA_ERROR") throw error;
    throw message === "incorrect header check" && !begun ? foreign(path) : damaged(path, "it fails gzip's check");
  }
  if (rest) throw cutShort(path);
}

function parseLine<Value>(schema: z.ZodType<Value>, line: string, path: string, number: number): Value {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    throw damaged(path, `line ${number} cannot be read`);
  }
}

export async function readHeader(path: string): Promise<Header> {
  for await (const [line = ""] of linesOf(path)) {
    const { otklikBackup, version } = parseLine(versionsSchema, line, path, 1);
    if (otklikBackup > FORMAT) throw fromNewerVersion(path, version);
    return parseLine(headerSchema, line, path, 1);
  }
  throw cutShort(path);
}

/** Rows come in batches of about this many characters. */
const BATCH_LENGTH = 500_000;

/** All that follows the header. The file is known to be whole only when this ends without an error. */
export async function* readParts(path: string): AsyncGenerator<Part> {
  const seen = { lines: 0, rows: 0, width: -1, end: false };
  let batch: string[] = [];
  let length = 0;
  for await (const lines of linesOf(path)) {
    for (const line of lines) {
      if (++seen.lines === 1) continue;
      if (seen.end) throw damaged(path, "it goes on after its end");
      const entry = parseLine(entrySchema, line, path, seen.lines);
      if (batch.length > 0 && (!Array.isArray(entry) || length > BATCH_LENGTH)) {
        yield batch;
        [batch, length] = [[], 0];
      }
      if (Array.isArray(entry)) {
        if (entry.length !== seen.width) throw damaged(path, `line ${seen.lines} does not fit its table`);
        batch.push(line);
        length += line.length;
        seen.rows++;
      } else if ("table" in entry) {
        seen.width = entry.columns.length;
        yield entry;
      } else {
        if (entry.rows !== seen.rows) throw damaged(path, `it has ${seen.rows} rows and should have ${entry.rows}`);
        seen.end = true;
      }
    }
  }
  if (!seen.end) throw cutShort(path);
}
