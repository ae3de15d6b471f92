import { databaseHasRoom, FULL_BYTES, freeBytes, LOW_BYTES, MEGABYTE } from "../../../db/disk.ts";
import type { App } from "../../app.ts";
import { tellOfServer } from "./server-troubles.ts";

/** A server's disk can be tried only by writing to it, so that is done less often. */
const WRITE_EVERY_MS = 60_000;

/** Watches the disk that holds DATA_DIR and, `onServer`, whether Postgres can still write. */
export function watchDisk({ db, log }: App, dataDir: string, { onServer }: { onServer: boolean }) {
  let state: "fine" | "low" | "full" = "fine";
  let server = { hasRoom: true, nextAt: 0 };

  async function check(): Promise<void> {
    const free = await freeBytes(dataDir);
    if (onServer && performance.now() >= server.nextAt) {
      // A server that is down has a check of its own, and this disk may be why.
      const hasRoom = await databaseHasRoom(db).catch(() => server.hasRoom);
      server = { hasRoom, nextAt: performance.now() + WRITE_EVERY_MS };
    }
    const before = state;
    const megabytes = Math.floor(free / MEGABYTE);
    state = free < FULL_BYTES || !server.hasRoom ? "full" : free < LOW_BYTES ? "low" : "fine";
    if (state === "full" && before !== state) log.error("the disk is full: free some space, or Otklik will stop");
    if (state === "low" && before !== state) log.warn({ megabytes }, "the disk is nearly full");
    if (state === "full") await tellOfServer(db, { trouble: "disk_full" });
    if (state === "low") await tellOfServer(db, { trouble: "disk_low", megabytes });
  }

  return {
    check,
    get full() {
      return state === "full";
    },
  };
}
