// The entry of the process that `readUpload` starts. It reads one file, answers, and ends.
import type { ReviewRow } from "../../domain/review-files.ts";
import { FileProblem, type Place, type Problem } from "./file-problem.ts";
import { MAX_BOT_ROWS } from "./limits.ts";
import { readReviews } from "./review-file.ts";
import { toSource } from "./source.ts";

export interface Upload {
  name: string;
  bytes: Buffer;
}

/** What a file turned out to be. */
export type Reading = { kind: "reviews"; rows: ReviewRow[] } | { kind: "problem"; problem: Problem; place?: Place };

async function read({ name, bytes }: Upload): Promise<Reading> {
  try {
    const rows = await readReviews(toSource(bytes), name, MAX_BOT_ROWS);
    return rows.length > 0 ? { kind: "reviews", rows } : { kind: "problem", problem: ["empty"] };
  } catch (error) {
    if (!(error instanceof FileProblem)) throw error;
    return { kind: "problem", problem: error.problem, place: error.place };
  }
}

process.once("message", async (upload: Upload) => process.send?.(await read(upload), () => process.exit()));
