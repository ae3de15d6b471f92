import { access, chmod, constants, lstat, realpath, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { Readable } from "node:stream";
import { writeWhole } from "../db/whole-file.ts";
import { printable } from "../documents/as-text.ts";
import { UserError } from "../domain/user-error.ts";

export function print(...lines: string[]): void {
  for (const line of lines) console.log(printable(line));
}

export function printParagraphs(paragraphs: string[][]): void {
  print(...paragraphs.flatMap((lines, at) => (at > 0 ? ["", ...lines] : lines)));
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value));
}

/** Checked before any model is paid. */
export async function checkOutput(out: string, input?: string): Promise<void> {
  if (input && (await realpath(out).catch(() => out)) === (await realpath(input).catch(() => undefined))) {
    throw new UserError("--out names the input file, which would be lost. Choose another name.");
  }
  if ((await stat(out).catch(() => undefined))?.isDirectory())
    throw new UserError(`--out: ${out} is a folder. Name a file.`);
  await access(out, constants.W_OK).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw new UserError(`--out: ${out} cannot be written to (${error.code}).`);
  });
  await access(dirname(out), constants.W_OK).catch(() => {
    throw new UserError(`--out: the folder ${dirname(out)} does not exist or cannot be written to.`);
  });
}

export async function checkPage(out: string | undefined): Promise<void> {
  if (out && !/\.html?$/i.test(out)) throw new UserError("--out saves an HTML page, so its name must end in .html.");
  if (out) await checkOutput(out);
}

/** Such as /dev/stdout or a pipe, which is written to and never replaced. */
export async function isDevice(out: string): Promise<boolean> {
  return (await stat(out).catch(() => undefined))?.isFile() === false;
}

/** An earlier file stays until all of the new one is on the disk. A link is followed, and permissions are kept. */
export async function saveWhole(out: string, content: string | Buffer): Promise<void> {
  if (await isDevice(out)) return writeFile(out, content);
  const path = await realpath(out).catch(() => out);
  const { mode } = await stat(path).catch(() => ({ mode: 0o666 & ~process.umask() }));
  await writeWhole(path, Readable.from([content]));
  // Some disks have no permissions.
  await chmod(path, mode).catch(() => {});
}

/** Never over an earlier file, which may hold an evening of somebody's work. */
export async function saveNew(out: string, content: string | Buffer): Promise<void> {
  if (await lstat(out).catch(() => undefined)) {
    throw new UserError(`--out: ${out} exists, and would be lost. Choose another name.`);
  }
  await saveWhole(out, content);
}
