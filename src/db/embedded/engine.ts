import { existsSync } from "node:fs";
import { readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { UserError } from "../../domain/user-error.ts";
import { FrameReader, startupPacket } from "./wire.ts";

/** Postgres with a single session, spoken to in the wire protocol. */
export interface Engine {
  /** What the server says to a client that has just connected. */
  greeting: Buffer[];
  run(request: Buffer): Promise<Buffer[]>;
  close(): Promise<void>;
}

/** The caller must hold the folder's lock. */
export async function startEngine(folder: string): Promise<Engine> {
  if (!existsSync(join(folder, "PG_VERSION"))) await initialise(folder);
  const pglite = await keepingExitCode(() => PGlite.create(folder)).catch((cause: unknown) => {
    throw new UserError(
      `The embedded store in ${folder} does not start. Check that the disk has room; if the folder is damaged, ` +
        "restore it from a backup.",
      { cause },
    );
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
    return replies;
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
  await keepingExitCode(async () => (await PGlite.create(draft)).close());
  await rename(draft, folder);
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
