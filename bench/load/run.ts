// Speed and cost, on private Postgres and Redis servers and the sandbox: `npm run bench`. docs/measurements.md has the method.
import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { Option, program } from "commander";
import { interruptible } from "../support/interruption.ts";
import { Scope } from "../support/scope.ts";
import { backlog } from "./backlog.ts";
import { chats } from "./chats.ts";
import { cost } from "./cost.ts";
import { crowd } from "./crowd.ts";
import { fairness } from "./fairness.ts";
import { growth } from "./growth.ts";
import { install } from "./installation.ts";
import { oldReplies } from "./old-replies.ts";
import { pages } from "./pages.ts";
import { slowModels } from "./slow-models.ts";
import { throughput } from "./throughput.ts";

const PARTS = {
  throughput,
  backlog,
  "slow-models": slowModels,
  cost,
  fairness,
  "old-replies": oldReplies,
  pages,
  crowd,
  growth,
  chats,
};

const options = program
  .name("npm run bench --")
  .addOption(new Option("--only <parts...>", "run only these").choices(Object.keys(PARTS)))
  .addOption(new Option("--shops <n>", "how many the part `chats` has").choices(["20", "200"]).default("200"))
  .option("--profile <folder>", "write each process's CPU profile there")
  .parse()
  .opts();
const profiles = options.profile && resolve(options.profile);
if (profiles) mkdirSync(profiles, { recursive: true });

let missed = 0;
/** `met` is left out for a figure that has no target. */
function report(line, met) {
  if (met === false) missed++;
  console.log(`  ${met === undefined ? "      " : met ? "met   " : "MISSED"}  ${line}`);
}

await interruptible(async ({ signal }) => {
  /** Gives `use` new servers and stand-ins, and removes them afterwards. */
  async function withInstallation(settings, use) {
    const scope = new Scope(signal);
    try {
      return await use(await install(scope, settings, profiles));
    } finally {
      await scope.close();
    }
  }

  for (const name of options.only ?? Object.keys(PARTS)) {
    console.log(`${name} (simulated)`);
    await PARTS[name]({ withInstallation, report, shops: Number(options.shops) });
  }
});
process.exitCode = missed > 0 ? 1 : 0;
