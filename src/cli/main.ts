import { Command } from "commander";
import { DISK_FULL, meansFullDisk, meansStoreGone, STORE_GONE } from "../db/failures.ts";
import { MARKETPLACES } from "../domain/marketplace.ts";
import { LANGUAGES, MODES } from "../domain/shops.ts";
import { UserError } from "../domain/user-error.ts";
import { keepHeapSmall } from "../service/heap.ts";
import { PACKAGE } from "../service/package.ts";
import { addAnalystCommands } from "./analyst-commands.ts";
import { choice, wholeFrom } from "./arguments.ts";
import { addEvalCommands } from "./eval-commands.ts";
import { addHistoryCommands } from "./history-commands.ts";
import { addKnowledgeCommands } from "./knowledge-commands.ts";
import { addModelCommands } from "./model-commands.ts";
import { addSalesCommands } from "./sales-commands.ts";
import { addSearchCommand } from "./search-command.ts";
import { addStoreCommands } from "./store-commands.ts";
import { addStudyCommands } from "./study-commands.ts";
import { addTokenCommands } from "./token-commands.ts";

// Each command is imported when it runs, so --help loads no store or dictionary, and `start` no stand-in.
const commands = {
  demo: () => import("../service/demo.ts"),
  start: () => import("./commands/start.ts"),
  doctor: () => import("./commands/doctor.ts"),
  shop: () => import("./commands/shop.ts"),
  files: () => import("./commands/files.ts"),
};

const modeOption = () => choice("--mode <mode>", "what is published without a person", MODES);

const program = new Command("otklik").description(PACKAGE.description).version(PACKAGE.version);

program
  .command("demo")
  .description("run the whole product against local stand-ins")
  .addOption(modeOption().default("praise"))
  .option("--fresh", "start with no shop connected, as a new seller does")
  .action(async (options) => (await commands.demo()).demo(options));

program
  .command("start")
  .description("migrate the store, then run until stopped")
  .addOption(choice("--role <role>", "what this process runs", ["all", "bot", "worker"]).default("all"))
  .action(async (options) => {
    // Before the import: a garbage collection during loading sets the heap limit for the next one.
    keepHeapSmall();
    await (await commands.start()).start(options);
  });

program
  .command("doctor")
  .description("try the settings, stores, Telegram, models and shops, and say what to fix; models are paid for")
  .option(
    "--timeout <seconds>",
    "how long each check may take (default: 20, and MODEL_TIMEOUT_SECONDS for a model's answer)",
    wholeFrom(1, 300),
  )
  .option("--json", "one JSON line a finding")
  .action(async (options) => (await commands.doctor()).doctor(options));

const shop = program.command("shop").description("manage shops");
shop
  .command("add")
  .description("add a shop; its token comes on standard input")
  .requiredOption("--name <name>", "what to call the shop")
  .addOption(choice("--marketplace <name>", "where it sells", MARKETPLACES).makeOptionMandatory())
  .addOption(modeOption().default("review"))
  .addOption(choice("--backlog <which>", "whether to answer what is already waiting", ["all", "none"]).default("none"))
  .option("--client-id <id>", "Ozon's Client-Id")
  .option("--time-zone <zone>", "that its days of sales go by, such as Asia/Omsk (default: Europe/Moscow)")
  .option("--no-token", "a shop fed by files only")
  .action(async (options) => (await commands.shop()).add(options));
shop
  .command("list")
  .description("show each shop's state")
  .option("--json", "one JSON line a shop")
  .action(async (options) => (await commands.shop()).list(options));
shop
  .command("token")
  .description("replace a shop's token; it comes on standard input")
  .requiredOption("--name <name>", "the shop")
  .option("--client-id <id>", "Ozon's Client-Id, if the shop has none yet")
  .action(async (options) => (await commands.shop()).token(options));
shop
  .command("ratings")
  .description("choose whether to answer the ratings with no text that Wildberries archives")
  .requiredOption("--name <name>", "the shop")
  .addOption(choice("--answer <choice>", "whether to answer them", ["on", "off"]).makeOptionMandatory())
  .action(async (options) => (await commands.shop()).ratings(options));
shop
  .command("mode")
  .description("change what a shop publishes without a person")
  .requiredOption("--name <name>", "the shop")
  .addOption(modeOption().makeOptionMandatory())
  .action(async (options) => (await commands.shop()).mode(options));
shop
  .command("zone")
  .description("change the time zone that a shop's days of sales go by")
  .requiredOption("--name <name>", "the shop")
  .requiredOption("--time-zone <zone>", "an IANA name, such as Asia/Omsk")
  .action(async (options) => (await commands.shop()).zone(options));

program
  .command("resume")
  .description("end a pause of publishing in the default workspace, such as the one after a restore")
  .action(async () => (await commands.shop()).resume());

addModelCommands(program);
addEvalCommands(program);
addKnowledgeCommands(program);
addSalesCommands(program);
addHistoryCommands(program);
addAnalystCommands(program);
addSearchCommand(program);
addStudyCommands(program);
addStoreCommands(program);
addTokenCommands(program);

program
  .command("draft")
  .description("draft replies to a file of reviews and questions; nothing is published")
  .argument("<file>", "JSON Lines, CSV or xlsx")
  .option("--shop <name>", "use this shop's voice and knowledge; a row's sku names its product")
  .option("--json", "one JSON line a row")
  .option("--out <file>", "save the drafts as .xlsx, .csv, or else JSON Lines; a run that was cut off goes on")
  .option("--include-answered", "with --out, also draft and pay for the rows that already have a reply")
  .addOption(choice("--language <code>", "of the table that --out saves", LANGUAGES).default("ru"))
  .action(async (file, options) => (await commands.files()).draft(file, options));

program
  .command("check")
  .description("audit a file of existing replies")
  .argument("<file>", "JSON Lines, CSV or xlsx")
  .option("--shop <name>", "use this shop's voice and knowledge; a row's sku names its product")
  .option("--json", "one JSON line a row")
  .option("--with-model", "run the model's fact check too")
  .action(async (file, options) => (await commands.files()).check(file, options));

/** Node would print the whole error, and some errors carry a token or a buyer's words. */
async function fail(error: unknown): Promise<never> {
  const fromSystem = error instanceof Error && "syscall" in error;
  if (error instanceof UserError) console.error(error.message);
  else if (meansFullDisk(error)) console.error(DISK_FULL);
  else if (meansStoreGone(error)) console.error(STORE_GONE);
  else if (fromSystem) console.error(error.message);
  else
    console.error(
      "Unexpected error:",
      JSON.stringify((await import("../service/logger.ts")).summarise(error), null, 2),
    );
  process.exit(1);
}

process.on("uncaughtException", fail);
// A reader such as `head` has seen enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => (error.code === "EPIPE" ? process.exit(0) : fail(error)));
await program.parseAsync().catch(fail);
