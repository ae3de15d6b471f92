import { setTimeout as pause } from "node:timers/promises";
import { OPERATOR, unlessForbidden } from "../../app/access/actor.ts";
import type { Backend } from "../../app/app.ts";
import { LEASE_SECONDS } from "../../app/models/trials/run-trial.ts";
import type { StudyProgress } from "../../app/studies/answers.ts";
import {
  collectStudy,
  confirmAbroad,
  launchStudy,
  resumeStudy,
  stopRepeating,
  stopStudy,
} from "../../app/studies/control.ts";
import { ASSUMED, checkProtocol, type Preflight } from "../../app/studies/preflight.ts";
import { answersOfStudy, progressOfStudy, rawOfStudy } from "../../app/studies/read-studies.ts";
import { listStudies, ownStudy, type Study } from "../../app/studies/studies.ts";
import { fromRoubles, toRoubles } from "../../domain/models/cost.ts";
import { parseProtocol } from "../../domain/studies/protocol.ts";
import type { Problem } from "../../domain/studies/standing.ts";
import { UserError } from "../../domain/user-error.ts";
import { withApp } from "../../service/runtime.ts";
import { readBytes, toSource } from "../../tables/source.ts";
import { MESSAGES } from "../../wording/messages.ts";
import { nameFor } from "../../wording/models.ts";
import { roubles } from "../../wording/numbers.ts";
import { print, printJson } from "../output.ts";

const t = MESSAGES.en;

async function readProtocol(path: string) {
  const source = toSource(await readBytes(path));
  try {
    return parseProtocol(JSON.parse(source.kind === "text" ? source.text : ""));
  } catch (error) {
    throw error instanceof SyntaxError ? new UserError(`${path} is not JSON: ${error.message}`) : error;
  }
}

export function withStudy<Result>(id: number, use: (app: Backend, study: Study) => Promise<Result>): Promise<Result> {
  return withApp(async (app) => {
    const study = await ownStudy(app, OPERATOR, id).catch(unlessForbidden);
    if (!study) throw new UserError(`There is no study ${id}. \`otklik study list\` shows them.`);
    return use(app, study);
  });
}

const OBSTACLES = {
  no_key: "can't be called, as its provider has no key",
  unknown_model: "is not in the catalogue, which `otklik models` shows",
  no_price: "has no known price. Set one with `otklik models options`",
  vanished: "is no longer offered by its provider",
};

function problemText(problem: Problem): string {
  switch (problem.kind) {
    case "unconfirmed":
      return `The queries or cards would leave Russia, for ${problem.systems.join(", ")}. To agree, add --confirm-abroad.`;
    case "budget_too_small":
      return `The budget is under the ${roubles(t, problem.least)} that one call may cost.`;
    case "workspace_budget":
      return `Only ${roubles(t, problem.left)} is left of this month's budget for studies. See /budget in the bot.`;
    default:
      return `${problem.system}: ${problem.model} ${OBSTACLES[problem.kind]}.`;
  }
}

function refuseFor(problems: Problem[]): void {
  if (problems.length > 0) throw new UserError(["The study can't start:", ...problems.map(problemText)].join("\n  "));
}

function quote({ calls, answers, estimate, cap, assumed, foreign }: Preflight): string[] {
  const { dollarsPerMillion: price, outputTokens, searches } = ASSUMED;
  return [
    `Calls: ${calls}, for ${answers} answers. Estimate: ${roubles(t, estimate)}. Budget: ${roubles(t, cap)}.`,
    assumed.length > 0 &&
      `No past bills for ${assumed.join(", ")}. Assumed: ${outputTokens} tokens an answer, ${searches} searches where allowed, and on OpenRouter $${price.input} and $${price.output} a million tokens in and out.`,
    foreign.length > 0 && `Abroad: ${foreign.join(", ")}.`,
    estimate > cap && "The budget is below the estimate, so the study will probably stop short.",
  ].filter((line) => line !== false);
}

function progressText({ answered, planned, statuses, spent, unbilled, simulated }: StudyProgress): string {
  const counts = Object.entries(statuses).map(([status, count]) => `${count} ${status}`);
  return [
    `${answered} of ${planned} answers${counts.length > 0 ? ` (${counts.join(", ")})` : ""}`,
    roubles(t, spent),
    unbilled > 0 && `up to ${roubles(t, unbilled)} not yet billed`,
    simulated && "simulated",
  ]
    .filter(Boolean)
    .join(", ");
}

function whyUnfinished(id: number, { state, cause, cap, capToFinish }: StudyProgress): string {
  const goOn = `The answers are kept. To go on: otklik study resume ${id}`;
  if (state === "running") return `Another process has taken study ${id} over.`;
  switch (cause?.kind) {
    case "canary": {
      const faults = cause.systems.map(
        ({ system, status, answeredBy }) =>
          `${system}: ${status}${status === "wrong_model" ? `, ${answeredBy ?? "unnamed"}` : ""}`,
      );
      const hint = cause.systems.some(({ status }) => status === "cut_off" || status === "empty")
        ? "Raise max_output_tokens, which reasoning counts against,"
        : "Correct the protocol,";
      return `The canary failed (${faults.join("; ")}), so nothing was collected. ${hint} and run it anew.`;
    }
    case "preflight":
      return cause.problems.map(problemText).join(" ");
    case "failures": {
      const halts = Object.entries(cause.halts).map(([system, why]) => `${system}: ${nameFor(t, why)}`);
      return `Unfinished: calls failed (${halts.join("; ")}). ${goOn}`;
    }
    case "budget":
      return `Unfinished: the next call would not fit the budget of ${roubles(t, cap)}. ${goOn} --budget ${toRoubles(capToFinish)}`;
    case "workspace_budget":
      return `Unfinished: this month's budget for studies is used up. ${goOn}`;
    default:
      return `Unfinished: it was stopped. ${goOn}`;
  }
}

async function carryOut(app: Backend, study: Study): Promise<void> {
  const interrupted = new AbortController();
  const interrupt = () => {
    console.error("Stopping once the calls in flight are answered…");
    interrupted.abort();
  };
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  await collectStudy(app, OPERATOR, study.id, {
    interrupted: interrupted.signal,
    onProgress: async () => console.error(progressText(await progressOfStudy(app, OPERATOR, study.id))),
  });
  process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  const progress = await progressOfStudy(app, OPERATOR, study.id);
  print(`Study ${study.id}: ${progressText(progress)}`);
  if (progress.state !== "done") throw new UserError(whyUnfinished(study.id, progress));
  console.error(`Next: otklik study report ${study.id} --out report.html`);
}

export async function run(path: string, options: { estimate?: boolean; confirmAbroad?: boolean }): Promise<void> {
  const protocol = await readProtocol(path);
  await withApp(async (app) => {
    const confirmedAt = options.confirmAbroad || options.estimate ? new Date() : null;
    const checked = await checkProtocol(app, OPERATOR, protocol, confirmedAt);
    if (options.estimate) print(...quote(checked));
    else console.error(quote(checked).join("\n"));
    refuseFor(checked.problems);
    if (options.estimate) return;

    const { study, problems } = await launchStudy(app, OPERATOR, protocol);
    refuseFor(problems);
    console.error(`Study ${study.id}, protocol ${study.protocolHash}`);
    if (protocol.every_days)
      console.error(`Workers repeat it every ${protocol.every_days} d. To end that: otklik study stop ${study.id}`);
    await carryOut(app, study);
  });
}

export function resume(id: number, options: { budget?: number; confirmAbroad?: boolean }): Promise<void> {
  return withStudy(id, async (app, study) => {
    if (study.state === "done") return carryOut(app, study);
    if (study.state === "draft") throw new UserError(`Study ${id} was never started.`);
    if (study.state === "failed")
      throw new UserError(whyUnfinished(id, await progressOfStudy(app, OPERATOR, study.id)));
    if (options.confirmAbroad) await confirmAbroad(app, OPERATOR, id);
    const cap = options.budget && fromRoubles(options.budget);
    // The lease of a process that was killed has to run out first.
    for (let waited = 0; !(await resumeStudy(app, OPERATOR, id, cap)); waited++) {
      if (study.inWorkers || waited > LEASE_SECONDS) throw new UserError(`Study ${id} is running in another process.`);
      await pause(1000);
    }
    await carryOut(app, study);
  });
}

export function stop(id: number): Promise<void> {
  return withStudy(id, async (app) => {
    if (await stopRepeating(app, OPERATOR, id)) print(`Study ${id} will not be repeated.`);
    const stopped = await stopStudy(app, OPERATOR, id);
    print(stopped ? `Study ${id} stops once the calls in flight are answered.` : `Study ${id} is not running.`);
  });
}

export function list({ json }: { json?: boolean }): Promise<void> {
  return withApp(async (app) => {
    const all = await listStudies(app, OPERATOR);
    if (all.length === 0 && !json) print("No studies yet. `otklik study run PROTOCOL` starts one.");
    for (const study of all) {
      const { id, kind, name, protocolHash, seriesId, repeatAt } = study;
      const progress = await progressOfStudy(app, OPERATOR, study.id);
      const { state, planned, answered, statuses, spent, simulated } = progress;
      const counts = { planned, answered, statuses, roubles: toRoubles(spent), simulated };
      const series = { repeat_of: seriesId, repeat_at: repeatAt };
      const next = repeatAt ? `, again at ${repeatAt.toISOString().slice(0, 16)}Z` : "";
      if (json) printJson({ id, kind, name, state, protocol: protocolHash, ...counts, ...series });
      else
        print(
          `${id}  ${name} (${kind}${seriesId ? `, repeats ${seriesId}` : ""})  ${state}: ${progressText(progress)}${next}`,
        );
    }
  });
}

export function answers(id: number, options: { raw?: boolean; valid?: boolean }): Promise<void> {
  return withStudy(id, async (app) => {
    for (const { subject, answeredBy, cost, ...answer } of await answersOfStudy(app, OPERATOR, id)) {
      if (options.valid && answer.status !== "valid") continue;
      const raw = options.raw ? await rawOfStudy(app, OPERATOR, id, answer.key) : undefined;
      printJson({ query: subject, ...answer, answered_by: answeredBy, roubles: toRoubles(cost), ...raw });
    }
  });
}
