import type { Command } from "commander";
import { LANGUAGES } from "../domain/shops.ts";
import { choice, roubles, wholeFrom } from "./arguments.ts";

const running = () => import("./commands/study-run.ts");
const reading = () => import("./commands/study-read.ts");

const commandsOf = (study: Command) => (name: string, description: string) =>
  study.command(name).description(description).argument("<id>", "the study", wholeFrom(1, 1e12));

function addResultCommands(study: Command): void {
  const ofStudy = commandsOf(study);
  ofStudy("report", "show a study's figures")
    .option("--out <file>", "save them, with charts and every answer, as HTML")
    .addOption(choice("--language <code>", "of the report", LANGUAGES).default("en"))
    .option("--json", "one JSON object")
    .action(async (id, options) => (await reading()).report(id, options));
  ofStudy("export", "save the rules' proposals, for a person to decide")
    .requiredOption("--out <file>", ".csv or .xlsx")
    .action(async (id, options) => (await reading()).exportSheet(id, options));
  ofStudy("import", "store the decisions of a filled-in export")
    .argument("<file>", "the export")
    .option("--by <name>", "who decided")
    .action(async (id, file, options) => (await reading()).importSheet(id, file, options));
  ofStudy("freeze", "save the final CSV, and record its hash and the code's version")
    .requiredOption("--out <file>", "where to save it")
    .action(async (id, options) => (await reading()).freeze(id, options));
  ofStudy("verify", "rebuild the final CSV, and check it byte for byte")
    .argument("[file]", "a copy to check too")
    .action(async (id, file) => (await reading()).verify(id, file));
  ofStudy("trace", "show the answers, spans and decisions behind a figure")
    .option("--brand <name>", "only this brand")
    .option("--system <name>", "only this system")
    .option("--query <id>", "only this query")
    .option("--json", "one JSON line an answer, with its text")
    .action(async (id, options) => (await reading()).trace(id, options));
}

function addRunCommands(study: Command): void {
  const ofStudy = commandsOf(study);
  const abroad = ["--confirm-abroad", "agree that the queries or cards go to systems outside Russia"] as const;
  study
    .command("run")
    .description("freeze a protocol and collect its answers")
    .argument("<protocol>", "a JSON file; docs/examples has one of each kind")
    .option("--estimate", "show the estimate, and call no model")
    .option(...abroad)
    .action(async (protocol, options) => (await running()).run(protocol, options));
  ofStudy("resume", "go on with an unfinished study")
    .option("--budget <roubles>", "a new budget, which counts what is already spent", roubles)
    .option(...abroad)
    .action(async (id, options) => (await running()).resume(id, options));
  ofStudy("stop", "stop a study and its scheduled repeats; the answers are kept").action(async (id) =>
    (await running()).stop(id),
  );
  study
    .command("list")
    .description("show the stored studies")
    .option("--json", "one JSON line a study")
    .action(async (options) => (await running()).list(options));
  ofStudy("answers", "print every planned run and its answer as JSON Lines")
    .option("--valid", "only the answers that count")
    .option("--raw", "add each request and response as it went over the wire")
    .action(async (id, options) => (await running()).answers(id, options));
}

export function addStudyCommands(program: Command): void {
  const study = program.command("study").description("measure whether AI assistants recommend a brand");
  addRunCommands(study);
  addResultCommands(study);
  study
    .command("score")
    .description("score stored answers offline, by rules alone; the result is provisional")
    .argument("<file>", "JSON Lines of system, query, repetition, text and citations")
    .requiredOption("--brands <file>", "a JSON array of name, aliases, domains and ambiguous")
    .option("--json", "one JSON object, with every proposal")
    .action(async (file, options) => (await import("./commands/study-score.ts")).score(file, options));
}
