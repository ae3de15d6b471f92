import { once } from "node:events";
import { stat, utimes } from "node:fs/promises";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import lockfile from "proper-lockfile";
import { hasCode } from "../failures.ts";
import { listen } from "./sockets.ts";

/**
 * The owner listens here from the moment it has the lock. The kernel accepts connections even while the owner's event
 * loop is blocked and its lock looks stale, and refuses them once it is dead.
 */
const OWNER_SOCKET = "owner.sock";

/** How long after a crash the store can be opened again. */
const STALE_LOCK_MS = 3000;

/** How long a closing owner waits for other processes to finish. */
const CLIENT_GRACE_MS = 5000;

/** What another process asks of the owner, and the owner's answers. */
const WORDS = { join: "join", ready: "ready", who: "who", service: "service", leaving: "leaving" } as const;

export interface Ownership {
  /** From now on, a process that wants to own the store is told to wait for it, and not that a service has it. */
  announceLeaving(): void;
  /** Tells the processes that wait to use the store that it is ready. */
  acceptClients(): void;
  /** Admits no more, and waits briefly for the admitted to leave. */
  drainClients(): Promise<void>;
  release(): Promise<void>;
}

/** Null while another process has the store, or died too recently to tell. */
export async function claimOwnership(dataDir: string, socketDir: string, service: boolean): Promise<Ownership | null> {
  // Taking over a stale lock is not atomic, so claimants go through one at a time.
  const endClaim = await tryLock(join(dataDir, "claim"));
  if (!endClaim) return null;
  try {
    const owner = await reachOwner(socketDir);
    owner?.destroy();
    const unlock = owner ? null : await tryLock(join(dataDir, "store"));
    if (!unlock) return null;
    return await serveClients(socketDir, service, unlock).catch(async (error: unknown) => {
      await unlock();
      throw error;
    });
  } finally {
    await endClaim();
  }
}

/** A connection to the live owner, or null if there is none. It closes when the owner lets go or dies. */
export async function reachOwner(socketDir: string): Promise<Socket | null> {
  const socket = connect(join(socketDir, OWNER_SOCKET)).on("error", () => {});
  try {
    await once(socket, "connect");
    return socket.resume();
  } catch (error) {
    if (hasCode(error, "ENOENT", "ECONNREFUSED", "ECONNRESET")) return null;
    throw error;
  }
}

/** Asks to use the store. True once it is ready; the owner then counts us as a client until the connection closes. */
export async function askToJoin(owner: Socket): Promise<boolean> {
  return (await ask(owner, WORDS.join)) === WORDS.ready;
}

/** Whether the owner is a service that will go on running, so that waiting for the store is useless. */
export async function isService(owner: Socket): Promise<boolean> {
  return (await ask(owner, WORDS.who)) === WORDS.service;
}

function ask(owner: Socket, question: string): Promise<string | undefined> {
  owner.write(question);
  return new Promise((resolve) => {
    owner.once("data", (answer) => resolve(answer.toString())).once("close", () => resolve(undefined));
  });
}

async function serveClients(socketDir: string, service: boolean, unlock: () => Promise<void>): Promise<Ownership> {
  const clients = new Set<Socket>();
  let state: "starting" | "open" | "closing" = "starting";
  let staying = service;
  const stop = await listen(join(socketDir, OWNER_SOCKET), (socket) => {
    socket.on("close", () => clients.delete(socket));
    socket.once("data", (question) => {
      if (question.toString() === WORDS.who) return void socket.write(staying ? WORDS.service : WORDS.leaving);
      if (state !== "closing") clients.add(socket);
      if (state === "open") socket.write(WORDS.ready);
    });
  });
  return {
    announceLeaving() {
      staying = false;
    },
    acceptClients() {
      state = "open";
      for (const client of clients) client.write(WORDS.ready);
    },
    async drainClients() {
      state = "closing";
      staying = false;
      const signal = AbortSignal.timeout(CLIENT_GRACE_MS);
      await Promise.allSettled([...clients].map((client) => once(client, "close", { signal })));
    },
    async release() {
      await stop();
      await unlock();
    },
  };
}

async function tryLock(path: string): Promise<(() => Promise<void>) | null> {
  try {
    return await lockfile.lock(path, {
      realpath: false,
      stale: STALE_LOCK_MS,
      onCompromised(cause) {
        // Crashing is the safe way out: even an orderly close would write to files that another process may have open.
        throw new Error(`${path}.lock was removed or taken while the embedded store was open`, { cause });
      },
    });
  } catch (error) {
    if (!hasCode(error, "ELOCKED")) throw error;
    await backdateIfAhead(`${path}.lock`).catch(() => {});
    return null;
  }
}

/** A dead process's lock would not go stale until a clock that has been set back since had caught up with it. */
async function backdateIfAhead(lock: string): Promise<void> {
  const now = new Date();
  if ((await stat(lock)).mtimeMs > now.getTime() + STALE_LOCK_MS) await utimes(lock, now, now);
}
