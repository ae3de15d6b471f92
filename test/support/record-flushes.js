// Preloaded into Otklik's process, to record each flush on the simulated disk in SIMULATED_DISK. It also cuts the power:
// the process dies in place of its CUT_AT_FLUSH-th flush, counted from SIGUSR2 or, with CUT_FROM_START, from its start.
import fs from "node:fs";
import { open } from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { identityOf, recordFlushed } from "./simulated-disk.js";

const { SIMULATED_DISK: disk, CUT_AT_FLUSH, CUT_FROM_START } = process.env;
let flushesLeft = CUT_FROM_START ? Number(CUT_AT_FLUSH) : Number.POSITIVE_INFINITY;
process.on("SIGUSR2", () => {
  flushesLeft = Number(CUT_AT_FLUSH);
});

const { writeSync } = fs;
const identity = (fd) => identityOf(fs.fstatSync(fd, { bigint: true }));
const pathOf = (fd) => fs.readlinkSync(`/proc/self/fd/${fd}`);

/** Writes to Postgres's log since its last flush, as copying 16 MB at each commit would be too slow. */
const logWrites = new Map();

fs.writeSync = (...given) => {
  const written = writeSync(...given);
  const [fd, bytes, offset, , position] = given;
  if (typeof position === "number" && pathOf(fd).includes("/pg_wal/")) {
    const writes = logWrites.get(identity(fd)) ?? [];
    writes.push({ position, bytes: Buffer.from(bytes.subarray(offset, offset + written)) });
    logWrites.set(identity(fd), writes);
  }
  return written;
};

function flush(fd) {
  if (--flushesLeft <= 0) process.kill(process.pid, "SIGKILL");
  const id = identity(fd);
  const writes = logWrites.get(id);
  logWrites.delete(id);
  if (!writes || !fs.existsSync(join(disk, id))) return recordFlushed(disk, pathOf(fd));
  const copy = fs.openSync(join(disk, id), "r+");
  for (const { bytes, position } of writes) writeSync(copy, bytes, 0, bytes.length, position);
  fs.closeSync(copy);
}

fs.fsyncSync = flush;
const handle = await open(disk);
Object.getPrototypeOf(handle).sync = async function () {
  flush(this.fd);
};
await handle.close();
syncBuiltinESMExports();
