import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { once } from "es-toolkit";
import { UserError } from "../domain/user-error.ts";
import { decode, decodePieces, encodingOf } from "./decoding.ts";
import { FileProblem } from "./file-problem.ts";
import { MAX_FILE_BYTES, MEGABYTE } from "./limits.ts";
import type { Sheet } from "./sheet.ts";

interface Workbook {
  kind: "workbook";
  sheets(): Promise<Sheet[]>;
}

/** Its line ends are `\n`. Each call reads it from the start. */
export interface Text {
  kind: "text";
  pieces(): AsyncIterable<string>;
}

/** A file's content, told apart by its bytes, since people rename files freely. */
export type Source = Workbook | Text;
export type WholeSource = Workbook | (Text & { text: string });

const ZIP_SIGNATURE = "504b0304";
const OLD_OFFICE_SIGNATURE = "d0cf11e0";

const READ_PROBLEMS: Record<string, string> = {
  ENOENT: "there is no such file. Check the path.",
  ENOTDIR: "there is no such file. Check the path.",
  EISDIR: "this is a folder. Name a file in it.",
  EACCES: "this user may not read the file. Check its permissions.",
};

const PIECE_BYTES = 64 * 1024;

/** Throws for the old binary format, which is no text either. */
function isWorkbook(start: Buffer): boolean {
  const signature = start.toString("hex", 0, 4);
  if (signature === OLD_OFFICE_SIGNATURE) throw new FileProblem(["old_office"]);
  return signature === ZIP_SIGNATURE;
}

function* chunksOf(bytes: Buffer): Iterable<Buffer> {
  for (let start = 0; start < bytes.length; start += PIECE_BYTES) yield bytes.subarray(start, start + PIECE_BYTES);
}

export function toSource(bytes: Buffer): WholeSource {
  if (isWorkbook(bytes)) {
    // The workbook libraries are slow to load, so text files do without them.
    return { kind: "workbook", sheets: once(async () => (await import("./xlsx-sheets.ts")).readXlsxSheets(bytes)) };
  }
  const encoding = encodingOf(bytes);
  const text = decode(bytes, encoding);
  if (text.trim() === "") throw new FileProblem(["empty"]);
  return { kind: "text", text, pieces: () => decodePieces(chunksOf(bytes), encoding) };
}

const unreadable = (path: string) => (error: NodeJS.ErrnoException) => {
  throw new UserError(`${path}: ${READ_PROBLEMS[error.code ?? ""] ?? `the file can't be read (${error.message}).`}`);
};

/** Stops one byte past the limit, which also bounds a pipe. */
async function readStart(path: string): Promise<Buffer> {
  return Buffer.concat(await createReadStream(path, { end: MAX_FILE_BYTES }).toArray().catch(unreadable(path)));
}

function withinLimit(bytes: Buffer): Buffer {
  if (bytes.length > MAX_FILE_BYTES) throw new FileProblem(["too_large", MAX_FILE_BYTES / MEGABYTE]);
  return bytes;
}

export const readBytes = async (path: string): Promise<Buffer> => withinLimit(await readStart(path));

/** Leaves a long text on the disk, to be read in pieces. A workbook, a pipe or a small file is read whole. */
export async function openSource(path: string): Promise<Source> {
  const { size } = await stat(path).catch(unreadable(path));
  const start = await readStart(path);
  if (size <= MEGABYTE || isWorkbook(start)) return toSource(withinLimit(start));
  const encoding = encodingOf(start);
  const chunks = () => createReadStream(path, { end: size - 1, highWaterMark: PIECE_BYTES });
  return { kind: "text", pieces: () => decodePieces(chunks(), encoding) };
}
