import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, realpath } from "node:fs/promises";
import type { Socket } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { UserError } from "../../domain/user-error.ts";
import { fullDiskText } from "../disk.ts";
import { meansFullDisk, STORE_GONE } from "../failures.ts";
import { whyMoved } from "./moved.ts";
import { askToJoin, claimOwnership, isService, type Ownership, reachOwner } from "./ownership.ts";
import { prepareSocketDir, socketDirOf } from "./sockets.ts";

export interface EmbeddedStore {
  /** Folder holding the Postgres-style socket `.s.PGSQL.5432`; user and database are "postgres". */
  socketDir: string;
  /** False when another live process runs the store and we only connect to it. */
  owner: boolean;
  /** Resolves if the process that runs the store stops or dies while we are connected to it. */
  lost: Promise<void>;
  /** Lets the next service wait for the store, as this one is stopping. */
  announceLeaving(): void;
  /** Close this process's connections first: an owner cuts off those that remain. */
  close(): Promise<void>;
}

export interface EmbeddedStoreOptions {
  /** Must be the owner: wait for a short-lived command to let go, and fail if the store stays taken. */
  own?: boolean;
  /** Owns it for as long as it runs, so another process that must own it is refused at once. */
  service?: boolean;
  /** It will be deleted after use, so nothing is flushed. */
  temporary?: boolean;
  /** How long to wait for another process. */
  waitMs?: number;
}

/** Covers a stopping service's default time to finish its work. */
const OWN_WAIT_MS = 35_000;
/** Covers another process's first start on a slow machine. */
const JOIN_WAIT_MS = 90_000;
/** How long to wait for the owner process to answer, which it can do only between queries. */
const BUSY_OWNER_MS = 2000;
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
    if (meansFullDisk(error)) throw new UserError(fullDiskText(dataDir), { cause: error });
    throw new UserError(
      `Can't keep data in ${dataDir} (${error.message}). Set DATA_DIR to a local folder that this user can write to.`,
      { cause: error },
    );
  }
}

/** Fails as soon as the store is lost, since `work` may wait for it for ever. */
export function whileStoreLasts<Result>(store: EmbeddedStore | undefined, work: Promise<Result>): Promise<Result> {
  if (!store) return work;
  return Promise.race([work, store.lost.then(() => Promise.reject(new UserError(STORE_GONE)))]);
}

const alreadyRunning = (dataDir: string) =>
  new UserError(`Otklik is already running with the data in ${dataDir}. Stop it first.`);

/** Lets a second `start` fail before it has spent seconds on loading. Opening the store checks this again. */
export async function refuseIfServed(dataDir: string): Promise<void> {
  if (!hasEmbeddedStore(dataDir)) return;
  const owner = await reachOwner(socketDirOf(await realpath(dataDir)));
  owner?.setTimeout(BUSY_OWNER_MS, () => owner.destroy());
  const served = owner && (await isService(owner));
  owner?.destroy();
  if (served) throw alreadyRunning(dataDir);
}

async function open(dataDir: string, options: EmbeddedStoreOptions): Promise<EmbeddedStore> {
  const { service = false, own = service, waitMs = own ? OWN_WAIT_MS : JOIN_WAIT_MS } = options;
  const socketDir = await prepareSocketDir(dataDir);
  const deadline = AbortSignal.timeout(waitMs);
  const timedOut = once(deadline, "abort").then(() => false);
  while (!deadline.aborted) {
    // On every round, since the process that is being waited for may be the one that moves the data out.
    const moved = whyMoved(dataDir);
    if (moved) throw new UserError(moved);
    const owner = await reachOwner(socketDir);
    if (owner) {
      const yes = await Promise.race([own ? isService(owner) : askToJoin(owner), timedOut]);
      if (yes && !own) return asClient(owner, socketDir);
      owner.destroy();
      if (yes) throw alreadyRunning(dataDir);
    } else {
      const ownership = await claimOwnership(dataDir, socketDir, service);
      if (ownership) return runAsOwner(dataDir, socketDir, ownership, options.temporary ?? false);
    }
    await setTimeout(RETRY_MS);
  }
  throw new UserError(
    own
      ? `Another Otklik process is already running with the data in ${dataDir}. Let it finish, or stop it.`
      : `Another Otklik process holds the data in ${dataDir} and does not answer. Stop it and try again.`,
  );
}

function asClient(owner: Socket, socketDir: string): EmbeddedStore {
  let left = false;
  owner.unref();
  return {
    socketDir,
    owner: false,
    lost: new Promise((resolve) => owner.once("close", () => left || resolve())),
    announceLeaving() {},
    async close() {
      left = true;
      owner.destroy();
    },
  };
}

async function runAsOwner(
  dataDir: string,
  socketDir: string,
  ownership: Ownership,
  temporary: boolean,
): Promise<EmbeddedStore> {
  let stopServer: () => Promise<void>;
  try {
    // Only the owner pays for loading PGlite.
    const { startServer } = await import("./server.ts");
    stopServer = await startServer(dataDir, socketDir, temporary);
  } catch (error) {
    await ownership.release();
    throw error;
  }
  ownership.acceptClients();

  async function shutDown(): Promise<void> {
    await ownership.drainClients();
    try {
      await stopServer();
    } finally {
      await ownership.release();
    }
  }
  let closing: Promise<void> | undefined;
  return {
    socketDir,
    owner: true,
    lost: new Promise(() => {}),
    announceLeaving: ownership.announceLeaving,
    close: () => (closing ??= shutDown()),
  };
}
