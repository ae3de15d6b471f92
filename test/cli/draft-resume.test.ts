import { chmod, lstat, mkdtemp, readdir, readFile, rm, stat, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { saveWhole } from "../../src/cli/output.ts";
import { startModels } from "../../src/sandbox/models/server.ts";
import { jsonLines, otklik, spawnOtklik } from "../support/command.ts";

const DRAFT = ["draft", "in.jsonl", "--out", "out.jsonl"];
const [KETTLE, BLANKET, MUG] = ["Отличный чайник", "Хороший плед", "Удобная кружка"];
const EARLIER = "an earlier result\n";

let models;
let cwd;
let env;
const save = (...rows) =>
  writeFile(join(cwd, "in.jsonl"), rows.map((row) => JSON.stringify({ rating: 5, ...row })).join("\n"));
const output = () => readFile(join(cwd, "out.jsonl"), "utf8");
const isAbout = (call, text) => JSON.stringify(call).includes(text);
const tasksAbout = (text) => models.calls.filter((call) => isAbout(call, text)).map(({ task }) => task);

beforeEach(async () => {
  models = await startModels();
  cwd = await mkdtemp(join(tmpdir(), "otklik-resume-"));
  env = { LLM_BASE_URL: models.ownUrl, LLM_MODEL: "local", LLM_INPUT_PRICE: "1" };
  await writeFile(join(cwd, "out.jsonl"), EARLIER);
});
afterEach(() => Promise.all([models.close(), rm(cwd, { recursive: true })]));

/** Signals a run once two rows are done and the third waits for its last answer, which comes after a polite signal. */
async function cutOff(signal) {
  await save({ text: KETTLE }, { text: BLANKET }, { text: MUG });
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  models.script = (call) => (call.task === "verify" && isAbout(call, MUG) ? held : undefined);
  const run = spawnOtklik([...DRAFT, "--json"], { cwd, env });
  await expect.poll(() => jsonLines(run.stdout).length === 2 && tasksAbout(MUG).includes("verify")).toBe(true);
  run.child.kill(signal);
  await (signal === "SIGKILL" ? run.ended : expect.poll(() => run.stderr).toContain("Stopping"));
  release();
  await run.ended;
  models.calls.length = 0;
  return run;
}

it("Ctrl-C leaves the earlier file, keeps the answer on its way, and nothing is paid twice", async () => {
  const cut = await cutOff("SIGINT");
  expect([cut.status, await output()]).toEqual([130, EARLIER]);
  const run = await otklik(DRAFT, { cwd, env });
  expect(run.stdout).toContain("Resumed rows: 3");
  expect(models.calls).toEqual([]);
  expect(jsonLines(await output())).toMatchObject([...jsonLines(cut.stdout).slice(0, 2), { decision: "publish" }]);
  expect(await readdir(cwd)).toEqual(["in.jsonl", "out.jsonl"]);
});

it("after a kill, only the call that was cut off and the changed rows are paid for", async () => {
  await cutOff("SIGKILL");
  expect(await output()).toBe(EARLIER);
  await save({ text: MUG }, { text: BLANKET, buyer_name: "Нина" }, { text: KETTLE });
  await otklik(DRAFT, { cwd, env });
  expect([KETTLE, BLANKET, MUG].map(tasksAbout)).toEqual([[], ["classify", "reply", "verify"], ["verify"]]);
});

it("another model's run uses none of the answers", async () => {
  await cutOff("SIGKILL");
  await otklik(DRAFT, { cwd, env: { ...env, LLM_MODEL: "other" } });
  expect(jsonLines(await output()).map(({ model }) => model)).toEqual(Array(3).fill("own:other"));
});

it("rows that have a reply are not paid for, and a placeholder is no reply", async () => {
  await save({ text: KETTLE, reply: "Спасибо!" }, { text: BLANKET, reply: "—" }, { text: MUG, reply: "нет" });
  await otklik(DRAFT, { cwd, env });
  expect(jsonLines(await output())).toMatchObject([
    { decision: "skip", answered: true, cost_rub: 0 },
    { decision: "publish" },
    { decision: "publish" },
  ]);
  expect(tasksAbout(KETTLE)).toEqual([]);
});

it("prose in an unknown column holds a row with harmless text only if it is not harmless too", async () => {
  const complaint = { sentiment: "negative", owner: "seller", topics: ["defect"], settled: false, alerts: [] };
  models.script = (call) => (isAbout(call, "потёк") ? { text: JSON.stringify(complaint) } : undefined);
  await save({ text: KETTLE, note: "Через неделю потёк" }, { text: MUG, note: "Очень понравилась, спасибо" });
  const run = await otklik(DRAFT, { cwd, env });
  expect(run.stderr).toContain('Unknown columns hold text: "note"');
  expect(jsonLines(await output())).toMatchObject([
    { decision: "review", reasons: ["unread_text"], reply: expect.any(String) },
    { decision: "publish" },
  ]);
});

it("a saved file keeps the link to it and its permissions", async () => {
  const [file, link] = [join(cwd, "out.jsonl"), join(cwd, "link")];
  await chmod(file, 0o640);
  await symlink(file, link);
  await saveWhole(link, Buffer.from("new"));
  expect([await output(), (await stat(file)).mode & 0o777, (await lstat(link)).isSymbolicLink()]).toEqual([
    "new",
    0o640,
    true,
  ]);
});
