import { existsSync } from "node:fs";
import { readdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { UserError } from "../../domain/user-error.ts";
import { fullDiskText, isFull } from "../disk.ts";
import { flushFolder, flushTree } from "../whole-file.ts";
import { flushingOptions } from "./flushing.ts";
import { endsSession, errorText, FrameReader, startupPacket } from "./wire.ts";

/** Postgres with a single session, spoken to in the wire protocol. */
export interface Engine {
  /** What the server says to a client that has just connected. */
  greeting: Buffer[];
  run(request: Buffer): Promise<Buffer[]>;
  close(): Promise<void>;
}

/** The caller must hold the folder's lock. A `temporary` store is never flushed. */
export async function startEngine(folder: string, { temporary = false } = {}): Promise<Engine> {
  if (!existsSync(join(folder, "PG_VERSION"))) await initialise(folder);
  // Our own lock keeps others out, and Postgres refuses to start on the empty file that a power cut can leave.
  await rm(join(folder, "postmaster.pid"), { force: true });
  const options = temporary ? { dataDir: folder } : flushingOptions(folder);
  const pglite = await keepingExitCode(() => PGlite.create(options)).catch(async (cause: unknown) => {
    const damaged =
      `The embedded store in ${folder} does not start, and may be damaged. Move that folder away, and run ` +
      "`otklik restore` on the newest backup.";
    throw new UserError((await isFull(folder)) ? fullDiskText(folder) : damaged, { cause });
  });

  async function run(request: Buffer): Promise<Buffer[]> {
    const reader = new FrameReader();
    await pglite.execProtocolRawStream(request, {
      // Writes already go straight to the folder.
      syncToFs: false,
      // The bytes are a view of WebAssembly memory that is about to be reused.
      onRawData: (bytes) => reader.push(Buffer.from(bytes)),
    });
    const replies: Buffer[] = [];
    for (let reply = reader.next(); reply; reply = reader.next()) replies.push(reply);
    // PGlite would go on answering from memory that no longer agrees with the disk.
    const fatal = replies.find(endsSession);
    if (!fatal) return replies;
    const stopped = `The embedded store has stopped: ${errorText(fatal)}. Start Otklik again: what was saved is kept.`;
    throw new UserError((await isFull(folder)) ? fullDiskText(folder) : stopped);
  }

  return { greeting: await run(startupPacket("postgres")), run, close: () => keepingExitCode(() => pglite.close()) };
}

/** Builds the database beside its place, so that a first start cut short leaves nothing that looks like one. */
async function initialise(folder: string): Promise<void> {
  if (existsSync(folder) && (await readdir(folder)).length > 0) {
    throw new UserError(`${folder} holds files that are not a database. Move them away, or choose another DATA_DIR.`);
  }
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await keepingExitCode(async () => (await PGlite.create(draft)).close()).catch(async (error: unknown) => {
    throw (await isFull(dirname(folder))) ? new UserError(fullDiskText(folder)) : error;
  });
  await flushTree(draft);
  await rename(draft, folder);
  // DATA_DIR itself may be as new as the store.
  for (const parent of [dirname(folder), dirname(dirname(folder))]) flushFolder(parent);
}

/** The WebAssembly runtime reports its own exits through `process.exitCode`, which would hide a command's failure. */
async function keepingExitCode<T>(work: () => Promise<T>): Promise<T> {
  const { exitCode } = process;
  try {
    return await work();
  } finally {
    process.exitCode = exitCode;
  }
}
