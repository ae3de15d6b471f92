import { Argument, type Command } from "commander";
import { kebabCase } from "es-toolkit";
import { CHOICE_NAMES, CHOICES, definitionOf } from "../domain/metrics/choices.ts";
import { BREAKDOWNS, METRIC_NAMES } from "../domain/metrics/plan.ts";
import { calendarDay, choice, several, valid } from "./arguments.ts";

const load = () => import("./commands/analyst.ts");

const choiceNamed = (written: string) => CHOICE_NAMES.find((name) => kebabCase(name) === kebabCase(written));

const definition = valid(
  (written) => {
    const [name = "", option = ""] = written.split("=");
    const found = choiceNamed(name);
    return found && definitionOf(found, option);
  },
  `one of ${CHOICE_NAMES.map((name) => `${kebabCase(name)}=${CHOICES[name].join("|")}`).join(", ")}`,
);

export function addAnalystCommands(program: Command): void {
  const metric = program
    .command("metric")
    .description("calculate a metric, with no model")
    .addArgument(new Argument("[name]", "without one, the metrics are listed").choices(METRIC_NAMES))
    .option("--shop <name>", "by default all shops; may be given several times", (name, earlier: string[] = []) => [
      ...earlier,
      name,
    ])
    .option("--from <date>", "the first day", calendarDay)
    .option("--to <date>", "the last day", calendarDay)
    .option("--period <period>", "instead of those: 2026-03, 2026-Q1, last_month, all and so on")
    .option("--against <period>", "previous, year_before or a period")
    .option("--category <name>", "only this category")
    .option("--product <name>", "only this product, by sku or by words of its name")
    .addOption(choice("--by <what>", "break it down", BREAKDOWNS))
    .option("--sql", "show the queries too")
    .option("--json", "one JSON object")
    .action(async (name, options) => (await load()).metric(name, options));
  for (const name of CHOICE_NAMES) {
    metric.addOption(
      choice(`--${kebabCase(name)} <option>`, "see docs/metrics.md", CHOICES[name]).default(CHOICES[name][0]),
    );
  }

  program
    .command("ask")
    .description("ask the analyst in Russian or English")
    .argument("<question...>", "the question")
    .option("--follow-up", "continue the last question")
    .option("--define <choice=option>", "first save a definition", several(definition))
    .option("--sql", "show the components and the queries too")
    .option("--json", "one JSON object")
    .action(async (words, options) => (await load()).ask(words.join(" "), options));

  program
    .command("definitions")
    .description("show or change how the analyst counts")
    .argument("[choice=option...]", "definitions to save", several(definition))
    .option(
      "--forget <choice>",
      "ask about it again",
      several(valid(choiceNamed, CHOICE_NAMES.map(kebabCase).join(", "))),
    )
    .action(async (chosen, options) => (await load()).definitions(chosen, options));
}
