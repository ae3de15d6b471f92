import { Argument, type Command } from "commander";
import { APIS, OPTION_LIMITS, parsePrice } from "../domain/models/catalogue.ts";
import { TASKS } from "../domain/models/routing.ts";
import { calendarDay, choice, valid, wholeFrom } from "./arguments.ts";

const load = () => import("./commands/models.ts");
const taskArgument = (name = "<task>") => new Argument(name, "the task").choices(TASKS);
const price = valid(parsePrice, `roubles per 1,000 tokens, from 0 to ${OPTION_LIMITS.price}`);

function withOptions(command: Command): Command {
  return command
    .addOption(choice("--reasoning <choice>", "off tells the model not to reason", ["on", "off"]))
    .option(
      "--output-cap <tokens>",
      "replaces each prompt's own limit; 0 restores those",
      wholeFrom(0, OPTION_LIMITS.outputCap),
    )
    .option("--input-price <roubles>", "per 1,000 tokens", price)
    .option("--output-price <roubles>", "per 1,000 tokens", price)
    .option("--cached-price <roubles>", "per 1,000 input tokens served from the provider's cache", price)
    .addOption(choice("--api <api>", "for YandexGPT: the OpenAI API, or the native one in either mode", APIS))
    .option("--retires <date>", "the day of an announced shutdown, to be warned of", calendarDay);
}

export function addModelCommands(program: Command): void {
  const models = program.command("models").description("see and choose each task's models");
  models
    .command("list", { isDefault: true })
    .description("show each task's chain, health, cost, scores, warnings and recommendation")
    .addArgument(taskArgument("[task]"))
    .option("--json", "one JSON line a task")
    .action(async (task, options) => (await load()).list(task, options));
  models
    .command("set")
    .description("set a task's primary model and its fallbacks")
    .addArgument(taskArgument())
    .argument("<models...>", "model ids, the primary first")
    .option("--dry-run", "show the comparison and the warnings, and change nothing")
    .action(async (task, chain, options) => (await load()).set(task, chain, options));
  models
    .command("undo")
    .description("take back a task's last change")
    .addArgument(taskArgument())
    .action(async (task) => (await load()).undo(task));
  models
    .command("history")
    .description("show who changed which chain, and when")
    .action(async () => (await load()).history());
  models
    .command("catalogue")
    .description("show the models on offer, with their prices and options")
    .option("--json", "one JSON line a model")
    .action(async (options) => (await load()).catalogue(options));
  models
    .command("sync")
    .description("read the providers' lists now")
    .action(async () => (await load()).sync());
  withOptions(
    models
      .command("add")
      .description("add a model that its provider doesn't list")
      .argument("<model>", "yandex:NAME or own:NAME"),
  ).action(async (model, options) => (await load()).add(model, options));
  withOptions(models.command("options").description("set a model's options").argument("<model>", "its id"))
    .option("--reset", "first take every option back to its default")
    .action(async (model, options) => (await load()).options(model, options));

  program
    .command("costs")
    .description("show the spending on models by task, model and shop")
    .option("--days <days>", "how far back", wholeFrom(1, 3650), 30)
    .option("--json", "one JSON object")
    .action(async (options) => (await load()).costs(options));
}
