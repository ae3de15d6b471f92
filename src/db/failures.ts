// The drivers' errors say nothing that an admin could act on, and their messages can quote a query's parameters.

const FULL_DISK = ["ENOSPC", "EDQUOT", "53100"];
/** From the socket, from the driver, and from a server that is shutting down or starting. */
const NO_CONNECTION = [
  ...["ECONNREFUSED", "ECONNRESET", "EPIPE", "ENOENT", "ETIMEDOUT"],
  ...["CONNECTION_CLOSED", "CONNECTION_ENDED", "CONNECTION_DESTROYED", "CONNECT_TIMEOUT"],
  ...["57P01", "57P02", "57P03"],
];

export const STORE_GONE =
  "The store went away while this command ran: the process that had it stopped, or the connection was cut. " +
  "What was saved is kept. Run the command again.";

export const DISK_FULL = "The disk is full. Free some space on it: what was saved is kept.";

/** Drizzle wraps the error that has the code. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  if (!(error instanceof Error)) return false;
  return ("code" in error && codes.includes(String(error.code))) || hasCode(error.cause, ...codes);
}

export function meansFullDisk(error: unknown): boolean {
  // A server that can't write its cache for a new connection gives no code of its own.
  const noRoomToConnect = error instanceof Error && error.message.startsWith("could not write init file");
  return noRoomToConnect || hasCode(error, ...FULL_DISK);
}

/** True only of an error from the database's driver, since a file or a marketplace can fail with the same codes. */
export function meansStoreGone(error: unknown): boolean {
  return error instanceof Error && "query" in error && hasCode(error, ...NO_CONNECTION);
}
