import type { Command } from "commander";
import { CASE_TASKS, MOST_CASES, MOST_REPEATS, SCORED_TASKS } from "../domain/evals/sets.ts";
import { choice, roubles, several, valid, wholeFrom } from "./arguments.ts";

const running = () => import("./commands/eval-run.ts");
const reading = () => import("./commands/eval-read.ts");

const runId = wholeFrom(1, 1e12);
const task = valid((written) => CASE_TASKS.find((one) => one === written), `some of ${CASE_TASKS.join(", ")}`);

const repeat = valid((written) => {
  const [, category, times = ""] = /^(.+)=(\d+)$/.exec(written) ?? [];
  return category && +times >= 1 && +times <= MOST_REPEATS ? ([category, +times] as const) : undefined;
}, `a category and up to ${MOST_REPEATS} times, such as injection=3`);

const fraction = valid(
  (written) => (/^0?\.\d+$/.test(written) && +written >= 0.001 ? +written : undefined),
  "a fraction from 0.001, such as 0.03",
);

function reporting(command: Command): Command {
  return command
    .option("--json", "the whole report as one JSON object")
    .option("--out <file>", "save the whole report, with its charts, as HTML");
}

function paying(command: Command): Command {
  return reporting(command)
    .option("--cap <roubles>", "the most to spend; by default three times the estimate", roubles)
    .option("--estimate", "show the estimate, and call no model");
}

const SET = ["--set <set>", "a file or folder, or the name of a set that was run before"] as const;
const PATTERNS = ["--patterns <file>", "shared patterns to add to the built-in ones, or to replace them"] as const;
const SAMPLE = ["--cases <count>", "how many reviews to take", wholeFrom(1, MOST_CASES), 60] as const;

function addJudgeCommands(judge: Command): void {
  const ofRuns = (name: string, description: string, isDefault = false) =>
    judge.command(name, { isDefault }).description(description).argument("<runs...>", "runs of cases", several(runId));
  paying(ofRuns("run", "have models score the style of the runs' replies", true))
    .option("--judge <model>", "a judge; by default each model of the judge task", several(String))
    .option(...SAMPLE)
    .action(async (runs, options) => (await running()).judge(runs, options));
  ofRuns("export", "save the replies shuffled and unnamed, for people to score blind")
    .requiredOption("--out <file>", ".xlsx, .csv, or else JSON Lines")
    .option(...SAMPLE)
    .action(async (runs, options) => (await reading()).exportBlind(runs, options));
  judge
    .command("import")
    .description("store the blind scores")
    .argument("<file>", "the exported file, with its score column filled in")
    .action(async (file) => (await reading()).importBlind(file));
  reporting(ofRuns("report", "show each judge's correlation, inflation and favour to its own vendor")).action(
    async (runs, options) => (await reading()).judgeReport(runs, options),
  );
}

export function addEvalCommands(program: Command): void {
  const evaluate = program.command("eval").description("measure models before choosing them");
  paying(
    evaluate
      .command("run")
      .description("score models on a set of cases")
      .argument("<models...>", "model ids", several(String)),
  )
    .option("--tasks <tasks>", `by default ${CASE_TASKS.join(",")}`, several(task))
    .option(...SET)
    .option(...PATTERNS)
    .option("--repeat <category=times>", "ask a category's cases several times", several(repeat))
    .action(async (models, options) => (await running()).run(models, options));
  paying(
    evaluate
      .command("verify")
      .description("measure the rules, and models as checkers")
      .argument("[models...]", "model ids", several(String)),
  )
    .option(...SET)
    .action(async (models, options) => (await running()).verify(models, options));
  reporting(
    evaluate
      .command("resume")
      .description("go on with an unfinished run, and those started with it")
      .argument("<run>", "its id", runId),
  )
    .option("--cap <roubles>", "a new cap, which counts what is already spent", roubles)
    .action(async (run, options) => (await running()).resume(run, options));
  evaluate
    .command("list")
    .description("show the stored runs")
    .option("--json", "one JSON line a run")
    .action(async (options) => (await reading()).list(options));
  reporting(
    evaluate
      .command("report")
      .description("report on stored runs of one set")
      .argument("<runs...>", "their ids", several(runId)),
  ).action(async (runs, options) => (await reading()).report(runs, options));
  reporting(
    evaluate
      .command("score")
      .description("score stored answers again under new rules, offline")
      .argument("<runs...>", "their ids", several(runId)),
  )
    .option(...SET)
    .option(...PATTERNS)
    .action(async (runs, options) => (await reading()).score(runs, options));
  evaluate
    .command("answers")
    .description("print a run's raw answers as JSON Lines")
    .argument("<run>", "its id", runId)
    .action(async (run) => (await reading()).answers(run));
  evaluate
    .command("compare")
    .description("compare A with B, case by case")
    .argument("<a>", "a run's id, or a file whose rows have id and passed")
    .argument("<b>", "the same")
    .addOption(choice("--task <task>", "one task of the runs; by default a case must pass all of them", SCORED_TASKS))
    .option("--detect <difference>", "say how many cases this difference needs (default: 0.03)", fraction)
    .option("--seed <seed>", "of the resampling (default: 1)", wholeFrom(1, 2 ** 31 - 1))
    .option("--no-style", "leave the judges' scores out")
    .option("--json", "one JSON object")
    .action(async (a, b, options) => (await import("./commands/eval-compare.ts")).compare(a, b, options));
  evaluate
    .command("analyst")
    .description("ask a model the analyst's questions, in a made-up world whose truth is known")
    .argument("[model]", "by default the analyst's primary")
    .option("--repeats <times>", "how often to ask each question", wholeFrom(1, MOST_REPEATS), 3)
    .option("--lines <count>", "the world's order lines", wholeFrom(5000, 1_000_000), 20_000)
    .option("--seed <seed>", "of the world", wholeFrom(1, 2 ** 31 - 1), 1)
    .option("--cap <roubles>", "the most to spend; by default three times the estimate", roubles)
    .option("--estimate", "show the estimate, and call no model")
    .option("--json", "the whole report as one JSON object")
    .action(async (model, options) => (await import("./commands/eval-analyst.ts")).analyst(model, options));
  addJudgeCommands(evaluate.command("judge").description("score style, and measure the judges against blind scores"));
}
