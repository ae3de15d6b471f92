import { startSubprocess, wasOverLimit } from "../subprocess.ts";
import type { Reading, Upload } from "./reader-process.ts";

const READER = new URL("./reader-process.ts", import.meta.url);
const MOST_MEGABYTES = 1024;
const MOST_SECONDS = 120;

/**
 * Reads a file in a process of its own. Loading a workbook takes seconds of unbroken work and many times its size in
 * memory, which in the service's process would hold up everybody, or end it.
 */
export function readUpload(upload: Upload, stopping: AbortSignal): Promise<Reading> {
  const reader = startSubprocess(READER, {
    execArgv: [`--max-old-space-size=${MOST_MEGABYTES}`],
    timeout: MOST_SECONDS * 1000,
    signal: stopping,
  });
  return new Promise((resolve, reject) => {
    reader.on("error", reject);
    reader.once("message", (reading) => resolve(reading as Reading));
    reader.once("close", (code, signal) => {
      if (wasOverLimit(signal)) resolve({ kind: "problem", problem: ["too_heavy"] });
      else reject(new Error(`The file reader ended with ${signal ?? code}`));
    });
    reader.send(upload, () => {});
  });
}
