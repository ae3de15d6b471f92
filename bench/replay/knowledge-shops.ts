// Shops that hold a set's knowledge, and the commands that run on them with recorded answers.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { omit, pick } from "es-toolkit";
import { startModels } from "../../src/sandbox/models/server.ts";
import { jsonLines, otklik } from "../../test/support/command.ts";

const SHOPS = ["wildberries", "ozon"];
/** Labels stay out of the files that the commands read. */
const FIELDS = "id kind marketplace sku product card category rating buyer_name text pros cons reply".split(" ");

/** Calls `use` with a function that runs a command on rows, each in the shop of its marketplace, and adds its `result`. */
export async function withShops({ entries, marketplaceOf, script }, use) {
  const models = await startModels();
  models.script = script;
  const cwd = mkdtempSync(join(tmpdir(), "otklik-replay-"));
  const env = { LLM_BASE_URL: models.ownUrl, LLM_MODEL: "recorded", LOG_LEVEL: "silent", DATA_DIR: join(cwd, "data") };

  async function run(...args) {
    const { status, stdout, stderr } = await otklik(args, { env, cwd });
    if (status !== 0) throw new Error(stderr);
    return stdout;
  }

  function saved(name, rows) {
    writeFileSync(join(cwd, name), rows.map((row) => JSON.stringify(row)).join("\n"));
    return name;
  }

  async function inShops(rows, command, ...flags) {
    const done = [];
    for (const shop of SHOPS) {
      const own = rows.filter((row) => marketplaceOf(row) === shop);
      const given = own.map((row) => pick(row, FIELDS));
      const results = jsonLines(await run(command, saved("rows.jsonl", given), "--shop", shop, "--json", ...flags));
      done.push(...own.map((row, index) => ({ ...row, result: results[index] })));
    }
    return done;
  }

  try {
    for (const shop of SHOPS) {
      await run("shop", "add", "--name", shop, "--marketplace", shop, "--no-token");
      const own = entries.filter((entry) => !entry.sku || marketplaceOf(entry) === shop);
      const known = own.map((entry) => omit(entry, ["id"]));
      await run("knowledge", "import", saved("known.jsonl", known), "--shop", shop);
    }
    return await use(inShops);
  } finally {
    rmSync(cwd, { recursive: true });
    await models.close();
  }
}
