import type { Command } from "commander";
import { calendarDay, choice, several, wholeFrom } from "./arguments.ts";

export function addSearchCommand(program: Command): void {
  program
    .command("search")
    .description("find buyers' words and replies, in any word form, newest first")
    .argument("<words...>", "all must match; a phrase goes in «» or in quotes that the shell keeps")
    .option("--shop <name>", "by default all shops; may be given several times", (name, earlier: string[] = []) => [
      ...earlier,
      name,
    ])
    .addOption(choice("--kind <kind>", "only these", ["review", "question"]))
    .option("--stars <stars>", "such as 1,2", several(wholeFrom(1, 5)))
    .option("--product <name>", "only this product, by article or by words of its name")
    .option("--from <date>", "the first day", calendarDay)
    .option("--to <date>", "the last day", calendarDay)
    .option("--period <period>", "instead of those: 2026-03, 2026-Q1, last_month and so on")
    .addOption(choice("--in <where>", "by default both", ["buyer", "reply"]))
    .option("--limit <count>", "items on a page, up to 100", wholeFrom(1, 100), 20)
    .option("--after <next>", "continue from an earlier page")
    .option("--json", "one JSON object, with items and next")
    .action(async (words, options) => (await import("./commands/search.ts")).search(words.join(" "), options));
}
