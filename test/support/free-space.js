import fs from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { onTestFinished } from "vitest";

/** Makes every disk report the megabytes that the returned function was last given, until the test ends. */
export function useFreeSpace() {
  const real = fs.statfs;
  const replace = (statfs) => {
    fs.statfs = statfs;
    syncBuiltinESMExports();
  };
  onTestFinished(() => replace(real));
  return (megabytes) => replace(async (path) => ({ ...(await real(path)), bsize: 1024 * 1024, bavail: megabytes }));
}
