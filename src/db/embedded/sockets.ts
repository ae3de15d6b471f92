import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmod, lstat, mkdir, rm } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { UserError } from "../../domain/user-error.ts";

export const POSTGRES_SOCKET = ".s.PGSQL.5432";

/** The limit on macOS; Linux allows 107. A longer path is cut short without an error. */
const MAX_SOCKET_PATH_BYTES = 103;

export function socketDirOf(dataDir: string): string {
  const beside = join(dataDir, "run");
  // Drivers read a colon or a comma in a host as a port or a list of hosts.
  const fits = Buffer.byteLength(join(beside, POSTGRES_SOCKET)) <= MAX_SOCKET_PATH_BYTES && !/[:,]/.test(beside);
  // Not os.tmpdir(): every process must arrive at the same folder, whatever its environment.
  return fits ? beside : `/tmp/otklik-${createHash("sha256").update(dataDir).digest("hex").slice(0, 24)}`;
}

/** The bridge checks no password, so this folder's permissions are all that guards the data. */
export async function prepareSocketDir(dataDir: string): Promise<string> {
  const folder = socketDirOf(dataDir);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const stats = await lstat(folder);
  if (!stats.isDirectory() || stats.uid !== process.getuid?.()) {
    throw new UserError(`${folder} is not this user's own folder. Run Otklik as the user who owns it, or remove it.`);
  }
  await chmod(folder, 0o700);
  return folder;
}

/** Replaces whatever a dead process left at the path. The returned function disconnects everyone and stops. */
export async function listen(path: string, accept: (socket: Socket) => void): Promise<() => Promise<void>> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket));
    // A peer that dies is an ordinary departure, and "close" follows.
    socket.on("error", () => {});
    accept(socket);
  });
  await rm(path, { force: true });
  await once(server.listen(path), "listening");
  return async () => {
    const closed = once(server.close(), "close");
    for (const socket of sockets) socket.destroy();
    await closed;
  };
}
