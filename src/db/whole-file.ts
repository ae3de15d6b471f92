import { randomBytes } from "node:crypto";
import { closeSync, fsyncSync, openSync } from "node:fs";
import { open, readdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import pLimit from "p-limit";

/** Makes a change to the folder's names outlast a power cut. */
export function flushFolder(folder: string): void {
  let fd: number | undefined;
  try {
    fd = openSync(folder, "r");
    fsyncSync(fd);
  } catch {
    // Windows and some network disks cannot flush a folder, and a parent folder may not be ours to read.
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** Flushes a folder with all that is in it. */
export async function flushTree(folder: string): Promise<void> {
  const names = await readdir(folder, { recursive: true });
  await pLimit(8).map(["", ...names], async (name) => {
    const handle = await open(join(folder, name), "r");
    await handle.sync().finally(() => handle.close());
  });
}

/** Writes a file that only its owner can read. It takes the name only once all of it is on the disk. */
export async function writeWhole(path: string, content: string | AsyncIterable<Buffer>): Promise<void> {
  const partial = `${path}.${randomBytes(4).toString("hex")}.partial`;
  try {
    await writeFile(partial, content, { flag: "wx", mode: 0o600, flush: true });
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
  flushFolder(dirname(path));
}
