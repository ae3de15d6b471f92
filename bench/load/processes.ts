import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { cpuSeconds, peakMegabytes } from "../support/usage.ts";

/** Starts Node with only these settings, and resolves once it logs "started". Its death ends the scope. */
export async function startProcess(scope, args, env) {
  const options = { cwd: tmpdir(), env: { PATH: process.env.PATH, ...env }, stdio: ["ignore", "ignore", "pipe"] };
  const child = spawn(process.execPath, args, options);
  const closed = once(child, "close");
  const logged = new Map();
  let lastWords = [];
  createInterface(child.stderr).on("line", (line) => {
    const message = /"msg":"([^"]*)"/.exec(line)?.[1];
    logged.set(message, (logged.get(message) ?? 0) + 1);
    lastWords = [...lastWords.slice(-20), line];
  });
  closed.then(() => child.killed || scope.abort(new Error(`A process died:\n${lastWords.join("\n")}`)));

  const stop = async () => {
    child.kill("SIGTERM");
    await closed;
  };
  scope.own(child, stop);
  await scope.until(() => logged.has("started"));
  return {
    stop,
    times: (message) => logged.get(message) ?? 0,
    cpuSeconds: () => cpuSeconds(child.pid),
    peakMegabytes: () => peakMegabytes(child.pid),
  };
}
