import { randomBytes } from "node:crypto";
import { open, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

/** Makes a change to the folder's names outlast a power cut. */
export async function flushFolder(folder: string): Promise<void> {
  const handle = await open(folder, "r");
  // Windows and some network disks cannot flush a folder.
  await handle.sync().catch(() => {});
  await handle.close();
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
  await flushFolder(dirname(path));
}
