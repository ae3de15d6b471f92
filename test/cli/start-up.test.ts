import { readFileSync } from "node:fs";
import { difference, uniq } from "es-toolkit";
import { beforeAll, expect, it } from "vitest";
import { otklik } from "../support/command.ts";

const TRACER = new URL("../support/trace-imports.js", import.meta.url);

// The first run loads the compiler too.
beforeAll(() => otklik(["--version"]));

async function importsOf(args, env) {
  const run = await otklik(args, { env: { ...env, NODE_OPTIONS: `--import ${TRACER}` } });
  const urls = run.stderr.match(/(?<=^imported )file:.+/gm);
  const compiled = urls.filter((url) => url.includes("/.cache/otklik/"));
  const found = (texts, pattern) =>
    uniq(texts.flatMap((text) => [...text.matchAll(pattern)].map(([, name]) => name))).sort();
  return {
    ...run,
    packages: found(difference(urls, compiled), /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/g),
    // The compiler puts each module's path above its code.
    folders: found(
      compiled.map((url) => readFileSync(new URL(url), "utf8")),
      /^\/\/ src\/(\w+)\//gm,
    ),
  };
}

it("shows its help without loading a store or a dictionary", async () => {
  const { stdout, packages, folders } = await importsOf(["--help"]);
  expect(stdout).toContain("Usage: otklik");
  expect(packages).toEqual(["commander", "es-toolkit"]);
  expect(folders).toEqual(["cli", "db", "domain", "service"]);
});

it("starts a worker without the libraries that only the bot, files, charts and studies need", async () => {
  // A store that can't be opened ends it once everything that it always needs has been loaded.
  const { stderr, packages, folders } = await importsOf(["start", "--role", "worker"], { DATA_DIR: "/dev/null/data" });
  expect(stderr).toContain("Can't keep data in");
  expect(packages).toContain("bullmq");
  const heavy = /grammy|hucre|jszip|echarts|resvg|pglite|libpg-query|jschardet|micromark|bull-board/;
  expect(packages.filter((name) => heavy.test(name))).toEqual([]);
  expect(folders.filter((name) => ["bot", "sandbox", "world"].includes(name))).toEqual([]);
});
