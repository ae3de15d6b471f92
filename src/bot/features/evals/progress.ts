import { FormattedString } from "@grammyjs/parse-mode";
import { uniq } from "es-toolkit";
import { z } from "zod";
import type { Backend } from "../../../app/app.ts";
import type { Report } from "../../../app/evaluations/reports.ts";
import {
  type Evaluation,
  evaluationProgress,
  resumeEvaluation,
  stopEvaluation,
} from "../../../app/evaluations/run-evaluations.ts";
import { EVALUATION_ENDED } from "../../../app/evaluations/runs.ts";
import { recentEvaluations, runsReport } from "../../../app/evaluations/stored-runs.ts";
import { chartPng } from "../../../documents/chart.ts";
import { LARGEST_BUDGET_ROUBLES } from "../../../domain/models/budget.ts";
import { fromRoubles, toRoubles } from "../../../domain/models/cost.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { UserError } from "../../../domain/user-error.ts";
import { dayAndTime } from "../../../wording/dates.ts";
import {
  adviceLines,
  chartsOf,
  checkersOf,
  faultLines,
  namer,
  progressLines,
} from "../../../wording/evaluation-findings.ts";
import { reportFile } from "../../../wording/evaluation-pages.ts";
import type { Messages } from "../../../wording/messages.ts";
import { shortName } from "../../../wording/models.ts";
import { percent, roubles, share, smallRoubles } from "../../../wording/numbers.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features, Reader } from "../../features.ts";
import { keyboard, lines, type Screen } from "../../screen.ts";
import { refuse, say, show } from "../../taps.ts";
import { EVALUATE, forAdmins, MODELS } from "../models/buttons.ts";

export const RECENT = defineButton(forAdmins("evalRecent"));
const STATUS = defineButton(forAdmins("evalStatus"), wholeNumber);
const STOP = defineButton(forAdmins("evalStop"), wholeNumber);
const RESUME = defineButton(
  forAdmins("evalResume"),
  wholeNumber,
  wholeNumber.pipe(z.int().max(LARGEST_BUDGET_ROUBLES)),
);
const REPORT = defineButton(forAdmins("evalReport"), wholeNumber);

const MOST_RECENT = 8;

function statusLines(t: Messages, trial: Evaluation): string[] {
  const { chat: words } = t.evals;
  const { state, stopAsked } = trial;
  return [state === "running" && stopAsked ? words.stopping : words.states[state], ...progressLines(t, trial)];
}

function resumeButton(t: Messages, { id, capToResume: cap }: Evaluation) {
  return cap !== undefined && RESUME.labelled(t.evals.chat.resume(roubles(t, cap)), id, Math.ceil(toRoubles(cap)));
}

export async function showProgress(app: Backend, ctx: BotContext, trialId: number): Promise<void> {
  const { t } = ctx;
  const { chat: words } = t.evals;
  const trial = await evaluationProgress(app, ctx.actor, trialId);
  if (!trial) return refuse(ctx, t.refusals.stale_button);
  await show(ctx, {
    body: lines([FormattedString.b(trial.models.map(({ id }) => shortName(id)).join(", ")), ...statusLines(t, trial)]),
    buttons: keyboard(
      trial.state === "running"
        ? [STATUS.labelled(words.refresh, trialId), !trial.stopAsked && STOP.labelled(words.stop, trialId)]
        : [REPORT.labelled(words.report, trialId)],
      [resumeButton(t, trial)],
      [MODELS.labelled(t.models.buttons.open)],
    ),
  });
}

function headline(t: Messages, report: Exclude<Report, { kind: "judge" }>): string[] {
  const { columns } = t.evals;
  if (report.kind === "checks") {
    return checkersOf(t, report).map(({ name, figures: { caught, falseAlarms: alarms } }) =>
      [
        name,
        `${columns.caught}: ${share(t, caught.count, caught.of) ?? "–"}`,
        `${columns.falseAlarms}: ${share(t, alarms.count, alarms.of) ?? "–"}`,
      ].join("\n    "),
    );
  }
  const name = namer(report);
  return report.runs.map((run) =>
    [
      name(run),
      ...run.tasks.map(
        ({ task, rate, roublesPerCall }) =>
          `${t.models.tasks[task]}: ${percent(t, rate)} · ${t.models.perCall(smallRoubles(t, roublesPerCall))}`,
      ),
    ].join("\n    "),
  );
}

async function reportScreen(app: Backend, { t, actor }: Reader, trial: Evaluation): Promise<Screen> {
  const buttons = keyboard([resumeButton(t, trial)], [MODELS.labelled(t.models.buttons.open)]);
  const status = lines(statusLines(t, trial));

  const report = await runsReport(app, actor, trial.runIds).catch((error) =>
    error instanceof UserError ? error : Promise.reject(error),
  );
  if (report instanceof UserError) return { body: lines([status, report.message]), buttons };

  const page = await reportFile(t, trial.id, report);
  const opening = [FormattedString.b(t.evals.titles[report.kind]), report.simulated && t.evals.simulated, status];
  if (report.kind === "judge") return { body: lines(opening, "\n\n"), buttons, files: [page] };
  const [chart] = chartsOf(t, report);
  const [faults, advice] = [faultLines(t, report), adviceLines(t, report)];
  return {
    body: lines(
      [
        ...opening,
        lines(headline(t, report)),
        advice.length > 0 && lines([`⭐ ${t.evals.recommended}`, ...advice]),
        faults.length > 0 && lines(faults.map((fault) => `⚠️ ${fault}`)),
        t.evals.chat.inFile,
      ],
      "\n\n",
    ),
    buttons,
    files: chart ? [{ name: "chart.png", bytes: await chartPng(chart) }, page] : [page],
  };
}

/** Following an evaluation, and its report. */
export function evaluationProgressFeature(app: Backend, features: Features): void {
  features.button(STATUS, (ctx, id) => showProgress(app, ctx, id));
  features.button(STOP, async (ctx, id) => {
    await stopEvaluation(app, ctx.actor, id);
    await showProgress(app, ctx, id);
  });
  features.button(RESUME, async (ctx, id, cap) => {
    await resumeEvaluation(app, ctx.actor, id, fromRoubles(cap));
    await showProgress(app, ctx, id);
  });
  features.button(REPORT, async (ctx, id) => {
    const trial = await evaluationProgress(app, ctx.actor, id);
    await (trial ? say(ctx, await reportScreen(app, ctx, trial)) : refuse(ctx, ctx.t.refusals.stale_button));
  });
  features.notice(EVALUATION_ENDED, async (reader, { trialId }) => {
    const trial = await evaluationProgress(app, reader.actor, trialId);
    return trial && reportScreen(app, reader, trial);
  });

  features.button(RECENT, async (ctx) => {
    const { t, member } = ctx;
    const rows = (await recentEvaluations(app, ctx.actor, MOST_RECENT)).map(({ id, createdAt, runs }) => {
      const names = uniq(runs.map(({ model }) => model)).map(shortName);
      return [STATUS.labelled(oneLine(`${dayAndTime(createdAt, member.timeZone)} · ${names.join(", ")}`, 50), id)];
    });
    const body = rows.length > 0 ? t.evals.chat.recent : t.evals.chat.noRecent;
    await show(ctx, { body, buttons: keyboard(...rows, [EVALUATE.labelled(t.buttons.back, "0", 0)]) });
  });
}
