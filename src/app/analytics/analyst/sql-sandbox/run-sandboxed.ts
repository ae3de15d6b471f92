import pLimit from "p-limit";
import type { Relation } from "../../../../domain/analyst/relations.ts";
import { admit } from "./admit.ts";
import { type ReadRelation, runIsolated } from "./isolate.ts";
import { SANDBOX_LIMITS } from "./limits.ts";
import { type Cause, Stopped } from "./stopped.ts";

type Sandboxed =
  | { ok: true; columns: string[]; rows: (string | null)[][]; more: boolean; relations: Relation[] }
  | { ok: false; cause: Cause; message: string };

const line = pLimit(1);

/**
 * Runs a model's SQL over a throwaway copy of the rows that `read` yields. Values are Postgres's own text, and `more`
 * tells that rows were cut. Rejects when `read` fails or `signal` aborts, as no repair of the SQL would help.
 *
 * Pages are taken at the pace of a low-priority process, so `read` must not hold a transaction between them.
 */
export async function runSandboxed(sql: string, read: ReadRelation, signal?: AbortSignal): Promise<Sandboxed> {
  try {
    const needs = await admit(sql);
    if (line.activeCount + line.pendingCount > SANDBOX_LIMITS.waiting) {
      throw new Stopped("busy", "Too many queries are waiting. The SQL needs no change: try again later.");
    }
    const table = await untilAborted(() => line(() => runIsolated(sql, needs, read, signal)), signal);
    return { ok: true, ...table, relations: needs.map(({ relation }) => relation) };
  } catch (error) {
    if (error instanceof Stopped) return { ok: false, cause: error.why, message: error.message };
    throw error;
  }
}

/** Lets an asker leave without waiting for those ahead in the line. */
function untilAborted<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  signal?.throwIfAborted();
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    work()
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener("abort", abort));
  });
}
