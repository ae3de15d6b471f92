import type { Command } from "commander";

const commands = () => import("./commands/history.ts");

export function addHistoryCommands(program: Command): void {
  const history = program.command("history").description("load and inspect a shop's past reviews and questions");
  history
    .command("load")
    .description("have the service load them from the marketplace, as far back as it allows")
    .requiredOption("--shop <name>", "the shop")
    .action(async (options) => (await commands()).load(options));
  history
    .command("import")
    .description("import a cabinet's export of reviews")
    .argument("<file>", "CSV, xlsx or JSON Lines")
    .requiredOption("--shop <name>", "the shop whose reviews they are")
    .option("--json", "one JSON line")
    .action(async (file, options) => (await commands()).importFile(file, options));
  history
    .command("status")
    .description("show what each shop's history holds, and how far its load has come")
    .option("--json", "one JSON line a shop")
    .action(async (options) => (await commands()).status(options));
}
