import type { App } from "../app.ts";

const done = new WeakMap<App, Set<string>>();

/**
 * What this process has done since it started. An upgrade need not change the package's version, but it always
 * restarts, so each process tries once what an earlier one could not read.
 */
export function doneSinceStart(app: App): Set<string> {
  const keys = done.get(app) ?? new Set();
  done.set(app, keys);
  return keys;
}
