import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import iconv from "iconv-lite";
import { chardet } from "jschardet";
import { UserError } from "../../domain/user-error.ts";
import { FileProblem } from "./file-problem.ts";
import { MAX_FILE_BYTES, MEGABYTE } from "./limits.ts";

/** A file's content, told apart by its bytes, since people rename files freely. Text has `\n` line ends. */
export type Source = { kind: "workbook"; bytes: Buffer } | { kind: "text"; text: string };

const ZIP_SIGNATURE = "504b0304";
const OLD_OFFICE_SIGNATURE = "d0cf11e0";

/** The encodings that sellers' files come in. The whole file is read, since its first Russian word may come late. */
const DETECTION = {
  includeEncodings: ["utf-8", "utf-16-le", "utf-16-be", "cp1251"],
  noMatchEncoding: "utf-8",
  maxBytes: MAX_FILE_BYTES,
};

const READ_PROBLEMS: Record<string, string> = {
  ENOENT: "there is no such file. Check the path.",
  ENOTDIR: "there is no such file. Check the path.",
  EISDIR: "this is a folder. Name a file in it.",
  EACCES: "this user may not read the file. Check its permissions.",
};

export function toSource(bytes: Buffer): Source {
  const signature = bytes.toString("hex", 0, 4);
  if (signature === ZIP_SIGNATURE) return { kind: "workbook", bytes };
  if (signature === OLD_OFFICE_SIGNATURE) throw new FileProblem(["old_office"]);
  const { encoding } = chardet.detect(bytes, DETECTION);
  if (!encoding) throw new FileProblem(["not_text"]);
  const text = iconv.decode(bytes, encoding).replace(/\r+\n?/g, "\n");
  if (text.trim() === "") throw new FileProblem(["empty"]);
  return { kind: "text", text };
}

export async function readBytes(path: string): Promise<Buffer> {
  // Stops one byte past the limit, which also bounds a pipe.
  const bytes = await buffer(createReadStream(path, { end: MAX_FILE_BYTES })).catch((error: NodeJS.ErrnoException) => {
    throw new UserError(`${path}: ${READ_PROBLEMS[error.code ?? ""] ?? `the file can't be read (${error.message}).`}`);
  });
  if (bytes.length > MAX_FILE_BYTES) throw new FileProblem(["too_large", MAX_FILE_BYTES / MEGABYTE]);
  return bytes;
}
