import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import chardet from "chardet";
import iconv from "iconv-lite";
import { FileProblem } from "./file-problem.ts";
import { MAX_FILE_BYTES, megabytes } from "./limits.ts";

/** A file's content, told apart by its bytes, since people rename files freely. Text has `\n` line ends. */
export type Source = { kind: "workbook"; bytes: Buffer } | { kind: "text"; text: string };

const ZIP_SIGNATURE = "504b0304";
const OLD_OFFICE_SIGNATURE = "d0cf11e0";

/** The encodings that Russian comes in. Unrestricted, chardet takes a short file with Latin headers for Latin-1. */
const ENCODINGS = /^(UTF-.*|windows-1251|KOI8-R)$/;
/** chardet takes about half a second per megabyte. */
const SAMPLE_BYTES = 128 * 1024;

const READ_PROBLEMS: Record<string, string> = {
  ENOENT: "there is no such file. Check the path.",
  ENOTDIR: "there is no such file. Check the path.",
  EISDIR: "this is a folder. Name a file in it.",
  EACCES: "this user may not read the file. Check its permissions.",
};

export async function readSource(path: string): Promise<Source> {
  const bytes = await readBytes(path);
  const signature = bytes.toString("hex", 0, 4);
  if (signature === ZIP_SIGNATURE) return { kind: "workbook", bytes };
  if (signature === OLD_OFFICE_SIGNATURE) {
    throw new FileProblem("this is an old .xls or a password-protected workbook. Save it as .xlsx with no password.");
  }
  const encoding = chardet.analyse(bytes.subarray(0, SAMPLE_BYTES)).find(({ name }) => ENCODINGS.test(name))?.name;
  if (!encoding || (encoding === "UTF-8" && !isUtf8(bytes))) {
    throw new FileProblem("this is not text, or its encoding is unclear. Save it as .xlsx or as CSV in UTF-8.");
  }
  const text = iconv.decode(bytes, encoding).replace(/\r+\n?/g, "\n");
  if (text.trim() === "") throw new FileProblem("the file is empty. Export or save it again.");
  return { kind: "text", text };
}

async function readBytes(path: string): Promise<Buffer> {
  // Stops one byte past the limit, which also bounds a pipe.
  const bytes = await buffer(createReadStream(path, { end: MAX_FILE_BYTES })).catch((error: NodeJS.ErrnoException) => {
    throw new FileProblem(READ_PROBLEMS[error.code ?? ""] ?? `the file can't be read (${error.message}).`);
  });
  if (bytes.length > MAX_FILE_BYTES) {
    throw new FileProblem(`the file is larger than ${megabytes(MAX_FILE_BYTES)}. Split it into parts.`);
  }
  return bytes;
}
