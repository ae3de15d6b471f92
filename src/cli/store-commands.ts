import type { Command } from "commander";

const backups = () => import("./commands/backups.ts");
const keys = () => import("./commands/key.ts");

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
    .option("--move", "finish a move; no reply is held if nothing can have been sent since the backup")
    .option("--check", "only check that the file is whole and that this version can read it")
    .action(async (file, options) => (await backups()).restore(file, options));
  const key = program.command("key").description("manage the key that encrypts shops' tokens");
  key
    .command("rotate")
    .description("encrypt every token with a new key")
    .action(async () => (await keys()).rotate());
  key
    .command("new")
    .description("make a key in place of one that is lost for good; each token must then be entered again")
    .action(async () => (await keys()).startAnew());
}
