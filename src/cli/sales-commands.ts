import { Argument, type Command } from "commander";
import { calendarDay } from "./arguments.ts";

const commands = () => import("./commands/sales.ts");

export function addSalesCommands(program: Command): void {
  const sales = program.command("sales").description("load and inspect the sales that metrics are computed from");
  sales
    .command("import")
    .description("import a cabinet's export, or the plain table of sales and returns")
    .argument("<file>", "CSV or xlsx")
    .requiredOption("--shop <name>", "the shop whose sales they are")
    .option("--from <date>", "the first day that the file is complete for", calendarDay)
    .option("--to <date>", "the last such day", calendarDay)
    .option("--skip-bad", "import the good rows of a file that has bad ones")
    .option("--no-returns", "the file has no returns because there were none")
    .option("--all-schemes", "for Ozon: with this report, the shop has both FBO and FBS for its days, or uses only one")
    .option("--json", "one JSON line")
    .action(async (file, options) => (await commands()).importFile(file, options));
  sales
    .command("status")
    .description("show each shop's lines and the days that they cover")
    .option("--json", "one JSON line a shop")
    .action(async (options) => (await commands()).status(options));
  sales
    .command("settle")
    .description("say whether the lines that are held are the same sales as those counted, or other ones")
    .addArgument(new Argument("<word>").choices(["same", "other"]))
    .requiredOption("--shop <name>", "the shop")
    .action(async (word, options) => (await commands()).settle(word, options));
  sales
    .command("clear")
    .description("delete all of a shop's sales, as after an import into the wrong shop")
    .requiredOption("--shop <name>", "the shop")
    .option("--yes", "really delete them")
    .action(async (options) => (await commands()).clear(options));
}
