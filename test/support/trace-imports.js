// For `node --import`: writes the address of every module that the process imports to standard error.
import { writeSync } from "node:fs";
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

if (isMainThread) register(import.meta.url);

export async function load(url, context, next) {
  writeSync(2, `imported ${url}\n`);
  return next(url, context);
}
