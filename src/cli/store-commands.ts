import type { Command } from "commander";

const backups = () => import("./commands/backups.ts");

export function addStoreCommands(program: Command): void {
  program
    .command("backup")
    .description("save one snapshot of the store, also while Otklik runs; the encryption key is not in it")
    .argument("<file>", "a new file, such as otklik.jsonl.gz")
    .option("--move", "close the embedded store for good, to go on in another")
    .action(async (file, options) => (await backups()).backup(file, options));
  program
    .command("restore")
    .description("fill an empty store from a backup")
    .argument("<file>", "made by `otklik backup`, on either kind of store")
    .option("--move", "finish a move: nothing was sent after this backup, so no reply is held")
    .option("--check", "only check that the file is whole and that this version can read it")
    .action(async (file, options) => (await backups()).restore(file, options));
  program
    .command("key")
    .description("manage the key that encrypts shops' tokens")
    .command("rotate")
    .description("encrypt every token with a new key")
    .action(async () => (await import("./commands/key.ts")).rotate());
}
