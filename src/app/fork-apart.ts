import { type ChildProcess, type ForkOptions, fork } from "node:child_process";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

type Options = Pick<ForkOptions, "execArgv" | "timeout" | "signal"> & { args?: string[] };

/** Starts a module in a process that gets no settings and speaks only by messages, for work on untrusted input. */
export function forkApart(entry: URL, { args = [], execArgv = [], ...limits }: Options): ChildProcess {
  const loader = pathToFileURL(createRequire(import.meta.url).resolve("tsx/esm")).href;
  return fork(entry, args, {
    execArgv: ["--import", loader, ...execArgv],
    // The loader must not pick up a tsconfig.json from wherever the bot was started.
    cwd: new URL(".", entry),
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
