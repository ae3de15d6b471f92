import { Worker } from "node:worker_threads";
import type { Relation } from "../../../../domain/analyst/relations.ts";
import type { SandboxLimits } from "./limits.ts";
import { buildEmptyCluster, ScratchStore } from "./scratch-store.ts";
import { type Cause, Stopped } from "./stopped.ts";

let store: ScratchStore;

const steps = {
  build: buildEmptyCluster,
  open: async (cluster: Uint8Array<ArrayBuffer>) => {
    store = await ScratchStore.open(cluster);
  },
  create: (relation: Relation, columns: string[]) => store.create(relation, columns),
  load: (relation: Relation, rows: unknown[][]) => store.load(relation, rows),
  analyse: (relation: Relation) => store.analyse(relation),
  select: (sql: string, limits: SandboxLimits) => store.select(sql, limits),
};

export type Steps = typeof steps;
export type StepResult = { value: unknown } | { why: Cause; message: string } | { fault: string };

// A query never yields, so only another thread can notice that memory has run over or that the parent is gone.
const WATCHDOG = `
  const { parent, bytes } = require("node:worker_threads").workerData;
  setInterval(() => {
    if (process.ppid !== parent || process.memoryUsage.rss() > bytes) process.kill(process.pid, "SIGKILL");
  }, 20);`;

const [parent, megabytes] = process.argv.slice(2).map(Number) as [number, number];
new Worker(WATCHDOG, { eval: true, execArgv: [], workerData: { parent, bytes: megabytes * 2 ** 20 } });

process.on("message", async ({ step, input }: { step: keyof Steps; input: unknown[] }) => {
  const reply: StepResult = await (steps[step] as (...input: unknown[]) => Promise<unknown>)(...input).then(
    (value) => ({ value }),
    (error: Error & { code?: string }) =>
      // Send only the code of an unexpected error: it is logged, and its message could quote a row.
      error instanceof Stopped ? { why: error.why, message: error.message } : { fault: error.code ?? error.name },
  );
  process.send?.(reply);
});
