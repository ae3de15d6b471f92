import { Argument, type Command } from "commander";
import { ENTRY_KINDS } from "../domain/knowledge/entry.ts";
import { STANDINGS } from "../domain/knowledge/standings.ts";
import { LANGUAGES } from "../domain/shops.ts";
import { choice, wholeFrom } from "./arguments.ts";
import { addLearningCommands } from "./learning-commands.ts";

const commands = () => import("./commands/knowledge.ts");

export function addKnowledgeCommands(program: Command): void {
  const knowledge = program
    .command("knowledge")
    .description("manage the facts, advice, actions and recommendations that replies draw on");

  const inShop = (name: string, description: string) =>
    knowledge.command(name).description(description).requiredOption("--shop <name>", "the shop");
  const onEntry = (name: string, description: string) =>
    knowledge
      .command(name)
      .description(description)
      .addArgument(new Argument("<id>", "the entry's number").argParser(wholeFrom(1, Number.MAX_SAFE_INTEGER)))
      .option("--shop <name>", "refuse an entry of any other shop")
      .option("--json", "one JSON line");
  const withFilters = (command: Command) =>
    command
      .addOption(choice("--kind <kind>", "only these", ENTRY_KINDS))
      .addOption(choice("--standing <standing>", "only these (default: all but the removed)", STANDINGS))
      .option("--sku <sku>", "only those about this product");
  const withParts = (command: Command) =>
    command
      .option("--sku <sku>", "the product that it is about")
      .option("--brand <name>", "or the brand")
      .option("--category <name>", "or the category; with none of the three, the whole shop")
      .option("--topic <topic>", "the complaint that it is for, such as defect")
      .option("--article <article>", "what a recommendation points to")
      .option("--question <text>", "the question that it answers");

  inShop("import", "load a table with the columns kind, sku, topic, text and article")
    .argument("<file>", "CSV, xlsx or JSON Lines")
    .option("--json", "one JSON line")
    .action(async (file, options) => (await commands()).importFile(file, options));
  withFilters(inShop("export", "save a table that can be corrected and imported again"))
    .requiredOption("--out <file>", ".xlsx, .csv, or else JSON Lines")
    .addOption(choice("--language <code>", "of the table's titles", LANGUAGES).default("ru"))
    .action(async (options) => (await commands()).exportFile(options));
  withFilters(inShop("list", "show a shop's entries, with their contradictions"))
    .option("--json", "one JSON line an entry")
    .action(async (options) => (await commands()).list(options));
  withFilters(inShop("search", "find entries by words in any form, an article or a topic"))
    .argument("<words...>")
    .option("--json", "one JSON line an entry")
    .action(async (words, options) => (await commands()).list({ ...options, words: words.join(" ") }));
  withParts(inShop("add", "add an entry"))
    .argument("<text>")
    .addOption(choice("--kind <kind>", "what it is", ENTRY_KINDS).makeOptionMandatory())
    .option("--json", "one JSON line")
    .action(async (text, options) => (await commands()).add({ ...options, text }));
  onEntry("show", "show an entry with its history").action(async (id, options) => (await commands()).show(id, options));
  withParts(onEntry("edit", 'correct an entry; "" clears a part'))
    .option("--text <text>", "its new text")
    .addOption(choice("--kind <kind>", "what it is", ENTRY_KINDS))
    .action(async (id, options) => (await commands()).edit(id, options));
  for (const [name, description] of [
    ["confirm", "put an entry that is in doubt or has expired back in use"],
    ["remove", "take an entry out of use"],
    ["restore", "bring a removed entry back"],
  ] as const) {
    onEntry(name, description).action(async (id, options) => (await commands()).change(name, id, options));
  }
  addLearningCommands(knowledge);
}
