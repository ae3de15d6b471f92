import type { Command } from "commander";
import { several, wholeFrom } from "./arguments.ts";

const commands = () => import("./commands/learning.ts");
const ids = several(wholeFrom(1, Number.MAX_SAFE_INTEGER));

/** Adds to the group `otklik knowledge`. */
export function addLearningCommands(knowledge: Command): void {
  knowledge
    .command("learn")
    .description("state the price of proposing knowledge from a shop's past answers; with --yes, pay it")
    .requiredOption("--shop <name>", "the shop")
    .option("--yes", "pay and learn; a run that was cut off goes on")
    .option("--json", "one JSON line")
    .action(async (options) => (await commands()).learn(options));
  knowledge
    .command("proposals")
    .description("show the proposals that wait for a decision, the most asked first")
    .option("--shop <name>", "only this shop's")
    .option("--json", "one JSON line a proposal")
    .action(async (options) => (await commands()).proposals(options));
  for (const [verb, description] of [
    ["accept", "make entries of proposals"],
    ["decline", "turn proposals down, so that they are not made again"],
  ] as const) {
    knowledge
      .command(verb)
      .description(description)
      .argument("<id...>", "as `otklik knowledge proposals` shows them", ids)
      .option("--json", "one JSON line a proposal")
      .action(async (chosen, options) => (await commands()).decide(verb, chosen, options));
  }
}
