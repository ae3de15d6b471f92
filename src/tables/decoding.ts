import iconv from "iconv-lite";
import { chardet } from "jschardet";
import { FileProblem } from "./file-problem.ts";
import { MAX_FILE_BYTES } from "./limits.ts";

/** The encodings that sellers' files come in. With no such list, a short Windows-1251 file is often misread. */
const DETECTION = {
  includeEncodings: ["utf-8", "utf-16-le", "utf-16-be", "cp1251", "cp866"],
  noMatchEncoding: "utf-8",
  // A file's first Russian word may come late.
  maxBytes: MAX_FILE_BYTES,
};

export function encodingOf(bytes: Buffer): string {
  const { encoding } = chardet.detect(bytes, DETECTION);
  if (!encoding) throw new FileProblem(["not_text"]);
  return encoding;
}

const unixLines = (text: string) => text.replace(/\r+\n?/g, "\n");

export const decode = (bytes: Buffer, encoding: string) => unixLines(iconv.decode(bytes, encoding));

export async function* decodePieces(
  chunks: Iterable<Buffer> | AsyncIterable<Buffer>,
  encoding: string,
): AsyncIterable<string> {
  const decoder = iconv.getDecoder(encoding);
  let held = "";
  for await (const chunk of chunks) {
    const text = held + decoder.write(chunk);
    // A line end may go on in the next chunk.
    held = text.endsWith("\r") ? "\r" : "";
    yield unixLines(text).slice(0, held ? -1 : undefined);
  }
  yield unixLines(held + (decoder.end() ?? ""));
}
