import { runInNewContext } from "node:vm";
import { UserError } from "../../domain/user-error.ts";

/** Many times what the largest set takes. */
const LONGEST_SECONDS = 20;

/** Runs work on users' patterns. One can backtrack for years, and only `vm` can interrupt it. */
export function inBoundedTime<Result>(work: () => Result, seconds = LONGEST_SECONDS): Result {
  try {
    return runInNewContext("work()", { work }, { timeout: seconds * 1000 }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new UserError(
      `The patterns took over ${seconds} seconds. Look for a repeat inside a repeat, such as (\\w+)+.`,
    );
  }
}
