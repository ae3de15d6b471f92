import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, it } from "vitest";
import { jsonLines, spawnOtklik } from "../support/command.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const NEEDED = [
  ...["package.json", "README.md", "CHANGELOG.md", ".env.example", "bin", "src", "evals/cases", "evals/checks"],
  ...["drizzle/*.sql", "drizzle/meta/_journal.json"],
];
const ROWS = [
  { id: "stars", marketplace: "wb", rating: 5, buyer_name: "Ольга" },
  { id: "burn", marketplace: "wb", rating: 1, text: "Ручка раскалилась, получила ожог" },
];

let scratch;
const run = async (program, args, cwd) => (await promisify(execFile)(program, args, { cwd })).stdout.trim();
const git = (...args) => run("git", ["--git-dir", join(scratch, "otklik.git"), "--work-tree", ROOT, ...args], ROOT);

// A repository of its own, so that both ways install the working tree, committed or not.
beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), "otklik-install-"));
  await run("git", ["init", "--quiet", "--bare", "otklik.git"], scratch);
  await git("add", "--all");
  await git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--no-gpg-sign", "-qnm", "Test");
});
afterAll(() => rm(scratch, { recursive: true, force: true }));

const SOURCES = {
  tarball: async () => join(scratch, await run("npm", ["pack", "--silent", "--pack-destination", scratch], ROOT)),
  git: async () => `git+${pathToFileURL(join(scratch, "otklik.git"))}`,
};

async function ownFiles(folder) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((one) => one.isFile()).map((one) => relative(folder, join(one.parentPath, one.name)));
  return paths.filter((path) => !path.startsWith("node_modules/")).sort();
}

it.concurrent.for(Object.keys(SOURCES))("runs once installed from %s", async (source, { expect, onTestFinished }) => {
  const [prefix, cwd] = [join(scratch, source), join(scratch, `${source}-user`)];
  await mkdir(cwd);
  const quick = ["--prefer-offline", "--no-audit", "--no-fund"];
  await run("npm", ["install", "--global", "--prefix", prefix, ...quick, await SOURCES[source]()], cwd);
  const needed = (await git("ls-files", ...NEEDED)).split("\n").sort();
  expect(await ownFiles(join(prefix, "lib/node_modules/otklik"))).toEqual(needed);

  const installed = { command: [join(prefix, "bin/otklik")], cwd };
  const demo = spawnOtklik(["demo"], installed);
  onTestFinished(() => demo.child.kill() && demo.ended);

  await writeFile(join(cwd, "reviews.jsonl"), ROWS.map((row) => JSON.stringify(row)).join("\n"));
  const drafted = await spawnOtklik(["draft", "reviews.jsonl", "--json"], installed).ended;
  expect(jsonLines(drafted.stdout), drafted.stderr).toMatchObject([
    { id: "stars", decision: "publish", greeting_name: "Ольга" },
    { id: "burn", decision: "review", reasons: expect.arrayContaining(["health"]) },
  ]);

  await expect.poll(() => demo.stdout !== "" || demo.status !== undefined, { timeout: 120_000 }).toBe(true);
  expect(demo.stdout, demo.stderr).toMatch(/^Open http:/);
  const url = /http:\S+/.exec(demo.stdout)[0];
  expect(await (await fetch(url)).text()).toContain("<title>");
  const replied = async () => {
    const { shops } = await (await fetch(new URL("/api/state", url))).json();
    return shops.some(({ items }) => items.some(({ writes }) => writes > 0));
  };
  await expect.poll(replied, { interval: 300 }).toBe(true);
  demo.child.kill();
  expect((await demo.ended).status, demo.stderr).toBe(0);

  const service = spawnOtklik(["start"], { ...installed, env: { HTTP_PORT: "0" } });
  onTestFinished(() => service.child.kill() && service.ended);
  await expect.poll(() => service.stdout + service.stderr, { timeout: 120_000 }).toContain("otklik login");
  const link = (await spawnOtklik(["login"], installed).ended).stdout.trim();
  const [script] = (await (await fetch(link)).text()).match(/\/assets\/main[\w-]+\.js/);
  expect(await (await fetch(new URL(script, link))).text()).toContain("otklik.reminded");
});
