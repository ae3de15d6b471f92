// Reads one file as `draft` does, or as the bot reads sales, and exits with 0 if it was refused within 1 GB.

import { openSalesFile } from "../../src/app/analytics/sales/files/sales-file.ts";
import { readReviews } from "../../src/app/replies/files/review-file.ts";
import { FileProblem, type Problem } from "../../src/tables/file-problem.ts";
import { MAX_ROWS } from "../../src/tables/limits.ts";
import { readBytes, toSource } from "../../src/tables/source.ts";

const [kind, path] = process.argv.slice(2);

async function read() {
  const source = toSource(await readBytes(path));
  if (kind === "reviews") return readReviews(source, path);
  let count = 0;
  let bad: Problem | undefined;
  for await (const { problem } of (await openSalesFile(source)).rows()) {
    if (++count > MAX_ROWS) throw new FileProblem(["too_many_rows", MAX_ROWS]);
    bad ??= problem;
  }
  if (bad) throw new FileProblem(bad);
}

const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
const refusal = await read().then(
  () => undefined,
  (error) => {
    if (error instanceof FileProblem) return error.problem[0];
    throw error;
  },
);
const { user, system } = process.cpuUsage(cpuBefore);
const seconds = (milliseconds) => (milliseconds / 1000).toFixed(1).padStart(5);
const megabytes = Math.round(process.resourceUsage().maxRSS / 1024);
console.log(
  `${(refusal ?? "NOT REFUSED").padEnd(20)}${seconds(performance.now() - started)} s ${seconds((user + system) / 1000)} s of CPU ${String(megabytes).padStart(5)} MB`,
);
process.exitCode = refusal && megabytes < 1024 ? 0 : 1;
