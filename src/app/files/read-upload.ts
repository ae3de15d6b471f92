import { fork } from "node:child_process";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import type { Reading, Upload } from "./reader-process.ts";

const READER = new URL("./reader-process.ts", import.meta.url);
const MOST_MEGABYTES = 1024;
const MOST_SECONDS = 120;

/**
 * Reads a file in a process of its own. Loading a workbook takes seconds of unbroken work and many times its size in
 * memory, which in the bot's process would hold up every tap, or end it.
 */
export function readUpload(upload: Upload, stopping: AbortSignal): Promise<Reading> {
  const loader = pathToFileURL(createRequire(import.meta.url).resolve("tsx/esm")).href;
  const reader = fork(READER, {
    execArgv: ["--import", loader, `--max-old-space-size=${MOST_MEGABYTES}`],
    // The loader must not pick up a tsconfig.json from wherever the bot was started.
    cwd: new URL(".", READER),
    env: {},
    // Its errors could quote the file.
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    serialization: "advanced",
    timeout: MOST_SECONDS * 1000,
    killSignal: "SIGKILL",
    signal: stopping,
  });
  return new Promise((resolve, reject) => {
    reader.on("error", reject);
    reader.once("message", (reading) => resolve(reading as Reading));
    reader.once("close", (code, signal) => {
      // Running out of time and running out of memory both end it with one of these.
      if (signal === "SIGKILL" || signal === "SIGABRT") resolve({ kind: "problem", problem: ["too_heavy"] });
      else reject(new Error(`The file reader ended with ${signal ?? code}`));
    });
    reader.send(upload, () => {});
  });
}
