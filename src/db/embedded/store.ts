import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, realpath } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { UserError } from "../../domain/user-error.ts";
import { whyMoved } from "./moved.ts";
import { askToJoin, claimOwnership, type Ownership, reachOwner } from "./ownership.ts";
import { prepareSocketDir } from "./sockets.ts";

export interface EmbeddedStore {
  /** Folder holding the Postgres-style socket `.s.PGSQL.5432`; user and database are "postgres". */
  socketDir: string;
  /** False when another live process runs the store and we only connect to it. */
  owner: boolean;
  /** Close this process's connections first: an owner cuts off those that remain. */
  close(): Promise<void>;
}

export interface EmbeddedStoreOptions {
  /** Must be the owner: wait for a short-lived command to let go, and fail if the store stays taken. */
  own?: boolean;
  /** How long to wait for another process. */
  waitMs?: number;
}

const OWN_WAIT_MS = 20_000;
/** Covers another process's first start on a slow machine. */
const JOIN_WAIT_MS = 90_000;
const RETRY_MS = 100;

export function hasEmbeddedStore(dataDir: string): boolean {
  return existsSync(join(dataDir, "store"));
}

/** Runs the store in `dataDir` in this process, or joins the process that already does. Resolves once it is ready. */
export async function openEmbeddedStore(dataDir: string, options: EmbeddedStoreOptions = {}): Promise<EmbeddedStore> {
  if (process.platform === "win32") {
    throw new UserError("The embedded store does not run on Windows. Use WSL, or set DATABASE_URL and REDIS_URL.");
  }
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    return await open(await realpath(dataDir), options);
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new UserError(
      `Can't keep data in ${dataDir} (${error.message}). Set DATA_DIR to a local folder that this user can write to.`,
      { cause: error },
    );
  }
}

async function open(dataDir: string, { own = false, waitMs }: EmbeddedStoreOptions): Promise<EmbeddedStore> {
  const socketDir = await prepareSocketDir(dataDir);
  const deadline = AbortSignal.timeout(waitMs ?? (own ? OWN_WAIT_MS : JOIN_WAIT_MS));
  const timedOut = once(deadline, "abort").then(() => false);
  while (!deadline.aborted) {
    // On every round, since the process that is being waited for may be the one that moves the data out.
    const moved = whyMoved(dataDir);
    if (moved) throw new UserError(moved);
    const owner = await reachOwner(socketDir);
    if (owner) {
      const answer = own
        ? new Promise<false>((resolve) => owner.once("close", () => resolve(false)))
        : askToJoin(owner);
      if (await Promise.race([answer, timedOut])) {
        owner.unref();
        return { socketDir, owner: false, close: async () => void owner.destroy() };
      }
      owner.destroy();
    } else {
      const ownership = await claimOwnership(dataDir, socketDir);
      if (ownership) return runAsOwner(dataDir, socketDir, ownership);
    }
    await setTimeout(RETRY_MS);
  }
  throw new UserError(
    own
      ? `Otklik is already running with the data in ${dataDir}. Stop it first.`
      : `Another Otklik process holds the data in ${dataDir} and does not answer. Stop it and try again.`,
  );
}

async function runAsOwner(dataDir: string, socketDir: string, ownership: Ownership): Promise<EmbeddedStore> {
  let stopServer: () => Promise<void>;
  try {
    // Only the owner pays for loading PGlite.
    const { startServer } = await import("./server.ts");
    stopServer = await startServer(join(dataDir, "store"), socketDir);
  } catch (error) {
    await ownership.release();
    throw error;
  }
  ownership.admitGuests();

  async function shutDown(): Promise<void> {
    await ownership.seeGuestsOut();
    try {
      await stopServer();
    } finally {
      await ownership.release();
    }
  }
  let closing: Promise<void> | undefined;
  return { socketDir, owner: true, close: () => (closing ??= shutDown()) };
}
