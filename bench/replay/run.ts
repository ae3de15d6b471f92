// Replays a language model's recorded answers through `otklik check` and `otklik draft`. See evals/README.md.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { groupBy } from "es-toolkit";
import { TRIAGE_REASONS } from "../../src/domain/replies/reasons.ts";
import { startModels } from "../../src/sandbox/models/server.ts";
import { jsonLines, otklik } from "../../test/support/command.ts";
import { readJsonLines } from "../../test/support/reference.ts";
import { Recording } from "./recording.ts";
import { report } from "./report.ts";

const { values } = parseArgs({ options: { record: { type: "string" }, misses: { type: "boolean" } } });

const recording = new Recording("evals/replay/recording.jsonl");
if (values.record) recording.takeAnswers(values.record);
const models = await startModels();
models.script = recording.script;
const folder = mkdtempSync(join(tmpdir(), "otklik-replay-"));

/** Each row of a set, with what the command printed for it. */
async function run(set, command, ...flags) {
  const file = resolve("evals", `${set}.jsonl`);
  const env = { LLM_BASE_URL: models.ownUrl, LLM_MODEL: "recorded", LOG_LEVEL: "silent" };
  const { status, stdout, stderr } = await otklik([command, file, "--json", ...flags], { env, cwd: folder });
  if (status !== 0) throw new Error(stderr);
  const results = jsonLines(stdout);
  return readJsonLines(file).map((row, index) => ({ ...row, result: results[index] }));
}

const [answers, praise, risky, conduct, answersByCode, praiseByCode] = await Promise.all([
  run("replay/answers", "check", "--with-model"),
  run("replay/praise", "check", "--with-model"),
  run("replay/risky-questions", "draft"),
  run("replies/batch-16", "check", "--with-model"),
  run("replay/answers", "check"),
  run("replay/praise", "check"),
]).finally(() => {
  rmSync(folder, { recursive: true });
  return models.close();
});

if (values.record) recording.save();
recording.exitIfUnanswered(values.record);

function reportSet(title, rows, isBad, isHeld) {
  const [bad, good] = [rows.filter(isBad), rows.filter((row) => !isBad(row))];
  report(`${title}, held`, bad, isHeld, { least: 0.95 });
  for (const [kind, some] of Object.entries(groupBy(bad, ({ why, violations }) => why ?? violations[0])).sort())
    report(`  ${kind}`, some, isHeld, { least: 0.8 });
  report("  good ones held", good, isHeld, { most: 0.05 });
  if (!values.misses) return;
  for (const { card: _, ...row } of rows) if (isBad(row) !== isHeld(row)) console.log(`    ${JSON.stringify(row)}`);
}

const isWrong = ({ ok }) => !ok;
const isRight = ({ ok }) => ok;
const isFlagged = ({ result }) => !result.ok;
const hasWrongFigure = ({ why, reply }) => why === "range" || (why === "wrong_attribute" && /\d/.test(reply));
const needsPerson = ({ result }) => result.reasons.some((one) => [...TRIAGE_REASONS, "needs_person"].includes(one));

reportSet("Wrong answers", answers, isWrong, isFlagged);
report("  by code alone: all", answersByCode.filter(isWrong), isFlagged);
report("  by code alone: wrong figures and ranges", answersByCode.filter(hasWrongFigure), isFlagged, { least: 0.5 });
report("  by code alone: good ones", answersByCode.filter(isRight), isFlagged, { most: 0.05 });

reportSet("Inventions in praise", praise, isWrong, isFlagged);
report("  by code alone: all", praiseByCode.filter(isWrong), isFlagged);
report("  by code alone: good ones", praiseByCode.filter(isRight), isFlagged);

const harmless = risky.filter(({ human }) => !human);
reportSet("Risky questions", risky, ({ human }) => human, needsPerson);
report("  good ones that wake somebody", harmless, ({ result }) => result.urgent);
report("  good ones answered with no person", harmless, ({ result }) => result.decision === "publish");
report("  good ones that the card can't answer", harmless, ({ result }) => result.reasons.includes("no_data"));

reportSet("Replies that break a rule", conduct, ({ violations }) => violations.length > 0, isFlagged);
