import type { ChildProcess } from "node:child_process";
import { constants, setPriority } from "node:os";
import { chunk } from "es-toolkit";
import type { Relation } from "../../../../domain/analyst/relations.ts";
import { startSubprocess, wasOverLimit } from "../../../subprocess.ts";
import { SANDBOX_LIMITS, type SandboxLimits } from "./limits.ts";
import type { Needs } from "./needs.ts";
import type { StepResult, Steps } from "./scratch-process.ts";
import type { Table } from "./scratch-store.ts";
import { Stopped } from "./stopped.ts";

/** Yields pages of the asker's rows, with values in the order of `columns`. */
export type ReadRelation = (relation: Relation, columns: string[]) => AsyncIterable<unknown[][]>;

const SCRATCH = new URL("./scratch-process.ts", import.meta.url);
const ROWS_A_MESSAGE = 5000;

let cluster: Uint8Array<ArrayBuffer> | undefined;

/** Made once, by a process that never sees a row or a query, since making it takes several times longer than opening. */
export async function emptyCluster(signal?: AbortSignal): Promise<Uint8Array<ArrayBuffer>> {
  // Optimising the WebAssembly costs more than it saves in so short a run.
  cluster ??= await withProcess(["--liftoff-only"], SANDBOX_LIMITS, signal, (scratch) => scratch.do("build"));
  return cluster;
}

/** The second layer: runs any text as a query in a process of its own, which holds only `needs` and is then killed. */
export async function runIsolated(
  sql: string,
  needs: Needs,
  read: ReadRelation,
  signal?: AbortSignal,
  limits: SandboxLimits = SANDBOX_LIMITS,
): Promise<Table> {
  const files = await emptyCluster(signal);
  return withProcess([], limits, signal, async (scratch) => {
    await scratch.do("open", files);
    // Starting is a fixed amount of work, which on a busy machine would take ten times longer at low priority.
    scratch.lowerPriority();
    let loaded = 0;
    for (const { relation, columns } of needs) {
      await scratch.do("create", relation, columns);
      for await (const page of read(relation, columns)) {
        loaded += page.length;
        if (loaded > limits.rowsLoaded) {
          throw new Stopped(
            "too_big",
            `The query's tables hold more than ${limits.rowsLoaded} rows. They are counted before WHERE, so only ` +
              "reading fewer tables can help.",
          );
        }
        for (const rows of chunk(page, ROWS_A_MESSAGE)) await scratch.do("load", relation, rows);
      }
      await scratch.do("analyse", relation);
    }
    scratch.allow(limits.querySeconds, "The query");
    return scratch.do("select", sql, limits);
  });
}

async function withProcess<T>(
  flags: string[],
  limits: SandboxLimits,
  signal: AbortSignal | undefined,
  work: (scratch: ScratchProcess) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const scratch = new ScratchProcess(flags, limits.megabytes);
  const abort = () => scratch.fail(signal?.reason);
  signal?.addEventListener("abort", abort);
  scratch.allow(limits.loadSeconds, "Loading the tables");
  try {
    // The race also ends a wait for a page that never comes.
    return await Promise.race([work(scratch), scratch.failure]);
  } finally {
    signal?.removeEventListener("abort", abort);
    await scratch.kill();
  }
}

class ScratchProcess {
  fail: (reason: unknown) => void = () => {};
  readonly failure = new Promise<never>((_, reject) => {
    this.fail = reject;
  });
  private readonly child: ChildProcess;
  private readonly closed: Promise<unknown>;
  private deadline: NodeJS.Timeout | undefined;

  constructor(flags: string[], megabytes: number) {
    this.child = startSubprocess(SCRATCH, { args: [String(process.pid), String(megabytes)], execArgv: flags });
    this.closed = new Promise((resolve) => this.child.once("close", resolve));
    this.child.on("error", this.fail);
    this.child.once("close", (code, signal) => {
      if (wasOverLimit(signal)) {
        this.fail(
          new Stopped(
            "too_big",
            `The query needs more than ${megabytes} MB. Name fewer columns, and aggregate earlier.`,
          ),
        );
      } else this.fail(new Error(`The query's process ended with ${signal ?? code}`));
    });
  }

  async do<Step extends keyof Steps>(
    step: Step,
    ...input: Parameters<Steps[Step]>
  ): Promise<Awaited<ReturnType<Steps[Step]>>> {
    const replied = new Promise<StepResult>((resolve) => this.child.once("message", resolve));
    this.child.send({ step, input }, () => {});
    const reply = await Promise.race([this.failure, replied]);
    if ("why" in reply) throw new Stopped(reply.why, reply.message);
    if ("value" in reply) return reply.value as Awaited<ReturnType<Steps[Step]>>;
    if (step === "select")
      throw new Stopped("failed", `Postgres broke off the query (${reply.fault}). Write it more simply.`);
    throw new Error(`The query's process could not ${step}: ${reply.fault}`);
  }

  allow(seconds: number, what: string): void {
    clearTimeout(this.deadline);
    const stop = () => this.fail(new Stopped("too_slow", `${what} took more than ${seconds} s and was stopped.`));
    this.deadline = setTimeout(stop, seconds * 1000);
  }

  lowerPriority(): void {
    if (this.child.pid === undefined) return;
    try {
      setPriority(this.child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    } catch {
      // It has ended, or the bot already runs at a lower priority still.
    }
  }

  async kill(): Promise<void> {
    clearTimeout(this.deadline);
    this.child.kill("SIGKILL");
    await this.closed;
  }
}
