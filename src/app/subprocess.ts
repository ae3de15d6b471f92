import { type ChildProcess, type ForkOptions, fork } from "node:child_process";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";

const SOURCES = fileURLToPath(new URL("..", import.meta.url));
const LAUNCHER = new URL("../../bin/subprocess.js", import.meta.url);

type Options = Pick<ForkOptions, "execArgv" | "timeout" | "signal"> & { args?: string[] };

/** Starts a `*-process.ts` module in a process that gets no settings and speaks only by messages. */
export function startSubprocess(entry: URL, { args = [], execArgv = [], ...limits }: Options): ChildProcess {
  const name = relative(SOURCES, fileURLToPath(entry)).replace(/\.ts$/, "");
  return fork(LAUNCHER, [name, ...args], {
    execArgv,
    env: {},
    // Its errors could quote the input.
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    serialization: "advanced",
    killSignal: "SIGKILL",
    ...limits,
  });
}

/** A time limit, a memory watchdog, the kernel and V8 all end a process with one of these. */
export const wasOverLimit = (signal: NodeJS.Signals | null) => signal === "SIGKILL" || signal === "SIGABRT";
