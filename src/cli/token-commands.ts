import type { Command } from "commander";
import { wholeFrom } from "./arguments.ts";

const commands = () => import("./commands/api-tokens.ts");

export function addTokenCommands(program: Command): void {
  program
    .command("login")
    .description("print a one-use link that signs the default workspace's owner in to the browser")
    .option("--email <address>", "for the person who signs in with this address, such as after a forgotten password")
    .action(async (options) => (await import("./commands/login.ts")).login(options));

  const tokens = program.command("api-token").description("manage the tokens of the HTTP API");
  tokens
    .command("create")
    .description("print a new token, which acts as the default workspace's owner")
    .requiredOption("--name <name>", "what it is for")
    .action(async (options) => (await commands()).create(options));
  tokens
    .command("list")
    .description("show the default workspace's tokens, and when each was last used")
    .option("--json", "one JSON line a token")
    .action(async (options) => (await commands()).list(options));
  tokens
    .command("revoke")
    .description("end a token at once")
    .argument("<id>", "as `list` shows it", wholeFrom(1, Number.MAX_SAFE_INTEGER))
    .action(async (id) => (await commands()).revoke(id));
}
