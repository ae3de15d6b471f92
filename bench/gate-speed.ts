// How long the rule gates take: `npm run bench:gates`.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { checkReply } from "../src/domain/gates/check-reply.ts";
import { triage } from "../src/domain/triage/triage.ts";
import { messageOfRow, review } from "../test/support/messages.ts";
import { readJsonLines } from "../test/support/reference.ts";

const rows = readdirSync("evals/replies").flatMap((name) => readJsonLines(`evals/replies/${name}`));

function milliseconds(work) {
  const started = performance.now();
  work();
  return performance.now() - started;
}

const quantile = (times, share) => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)].toFixed(2);

console.log(`${cpus()[0].model}, Node ${process.version}, ${rows.length} replies`);
for (const pass of ["first pass, empty word cache", "second pass"]) {
  const times = rows.map((row) => milliseconds(() => checkReply({ reply: row.reply, message: messageOfRow(row) })));
  const mean = (times.reduce((sum, time) => sum + time) / times.length).toFixed(2);
  console.log(
    `${pass}: mean ${mean} ms, median ${quantile(times, 0.5)} ms, 95th percentile ${quantile(times, 0.95)} ms`,
  );
}

const prose = rows.map(({ reply }) => reply).join(" ");
const shapes = { prose, "one endless clause": prose.replace(/[^\p{L} ]/gu, ""), digits: "8 900 1".repeat(1000) };
console.log("\nMilliseconds per 1,000 characters, at 625, 1,250, 2,500 and 5,000 characters:");
for (const [shape, source] of Object.entries(shapes)) {
  for (const [name, run] of Object.entries({
    gates: (text) => checkReply({ reply: text, message: review() }),
    triage: (text) => triage(review({ text })),
  })) {
    const rates = [625, 1250, 2500, 5000].map((length) => {
      const times = Array.from({ length: 15 }, () => milliseconds(() => run(source.slice(0, length))));
      return quantile(
        times.map((time) => (time * 1000) / length),
        0.5,
      );
    });
    console.log(`  ${name}, ${shape}: ${rates.join(", ")}`);
  }
}
