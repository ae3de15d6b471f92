import { FormattedString } from "@grammyjs/parse-mode";
import { z } from "zod";
import type { Backend } from "../../../app/app.ts";
import type { StudyProgress } from "../../../app/studies/answers.ts";
import { codeVersion, UnknownCode } from "../../../app/studies/code-version.ts";
import { STUDY_ENDED } from "../../../app/studies/collect.ts";
import { confirmAndStart, resumeStudy, stopRepeating, stopStudy, TO_CONFIRM } from "../../../app/studies/control.ts";
import { reviewOf } from "../../../app/studies/decisions.ts";
import { freezeStudy } from "../../../app/studies/freeze.ts";
import { checkProtocol } from "../../../app/studies/preflight.ts";
import { progressOfStudy, recordOfStudy, resultsOfStudy } from "../../../app/studies/read-studies.ts";
import { summaryOf } from "../../../app/studies/results.ts";
import { listStudies, ownStudy, type Study } from "../../../app/studies/studies.ts";
import { asHtml } from "../../../documents/as-html.ts";
import { chartPng } from "../../../documents/chart.ts";
import { LARGEST_BUDGET_ROUBLES } from "../../../domain/models/budget.ts";
import { fromRoubles, toRoubles } from "../../../domain/models/cost.ts";
import { may } from "../../../domain/people.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { UserError } from "../../../domain/user-error.ts";
import { day } from "../../../wording/dates.ts";
import type { Messages } from "../../../wording/messages.ts";
import { nameFor } from "../../../wording/models.ts";
import { roubles, whole } from "../../../wording/numbers.ts";
import { summaryText } from "../../../wording/studies.ts";
import { chartsOf, documentOf } from "../../../wording/study-report.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features, Reader } from "../../features.ts";
import { keyboard, lines, paged, type Screen } from "../../screen.ts";
import { refuse, say, show } from "../../taps.ts";
import { forAnalysts } from "../analyst/screens.ts";
import { problemText, quoteText } from "./quote.ts";

export const NEW = defineButton(forAnalysts("studyNew"), z.enum(["visibility", "order"]));
export const STUDY = defineButton(forAnalysts("study"), wholeNumber);
export const REVIEW = defineButton(forAnalysts("studyReview"), wholeNumber);
const LIST = defineButton(forAnalysts("studies"), wholeNumber);
const ACT = defineButton(forAnalysts("studyDo"), wholeNumber, z.enum(["report", "stop", "once", "freeze"]));
const RESUME = defineButton(
  forAnalysts("studyResume"),
  wholeNumber,
  wholeNumber.pipe(z.int().max(LARGEST_BUDGET_ROUBLES)),
);
const CONFIRM = defineButton({ name: "studyConfirm", permission: "manage" }, wholeNumber);

const STUDIES_PER_PAGE = 6;

function statusLines(t: Messages, { state, cause, answered, planned, spent, cap }: StudyProgress): string[] {
  const causes =
    cause?.kind === "canary"
      ? cause.systems.map(({ system, status }) => `${system}: ${t.studies.statuses[status]}`)
      : cause?.kind === "failures"
        ? Object.entries(cause.halts).map(([system, why]) => `${system}: ${nameFor(t, why)}`)
        : cause?.kind === "preflight"
          ? cause.problems.map((problem) => problemText(t, problem))
          : [];
  const progress = t.evals.chat.progress(whole(t, answered), whole(t, planned), roubles(t, spent), roubles(t, cap));
  return [
    t.studies.states[state],
    progress,
    ...causes,
    ...(cause?.kind === "workspace_budget" ? [t.studies.monthSpent] : []),
  ];
}

/** With `report`, the results come too, if there are any. */
async function studyScreen(app: Backend, { t, member, actor }: Reader, study: Study, report = false): Promise<Screen> {
  const { buttons, kinds } = t.studies;
  const { id, state } = study;
  const back = [LIST.labelled(t.buttons.back, 0)];
  if (state === "draft") {
    const start = may(member, "manage") && CONFIRM.labelled(buttons.startAbroad(roubles(t, study.cap)), id);
    return {
      body: lines(
        [
          t.studies.states.draft,
          quoteText(t, study.protocol, await checkProtocol(app, actor, study.protocol, study.confirmedAt)),
        ],
        "\n\n",
      ),
      buttons: keyboard([start], back),
    };
  }
  const progress = await progressOfStudy(app, actor, id);
  const hasResults = state !== "running" && (progress.statuses.valid ?? 0) > 0;
  const { open } = reviewOf(hasResults ? await recordOfStudy(app, actor, id) : []);
  const cap = state === "capped" ? progress.capToFinish : fromRoubles(Math.ceil(toRoubles(progress.cap)));
  const status = lines([
    ...statusLines(t, progress),
    !!study.repeatAt && t.studies.repeats(day(study.repeatAt, member.timeZone)),
  ]);
  const actions = keyboard(
    state === "running" && [STUDY.labelled(t.evals.chat.refresh, id), ACT.labelled(t.evals.chat.stop, id, "stop")],
    [
      ["capped", "halted", "stopped"].includes(state) &&
        RESUME.labelled(t.evals.chat.resume(roubles(t, cap)), id, toRoubles(cap)),
    ],
    hasResults && [open > 0 ? REVIEW.labelled(buttons.review(open), id) : ACT.labelled(buttons.freeze, id, "freeze")],
    [
      hasResults && !report && ACT.labelled(t.evals.chat.report, id, "report"),
      !!study.repeatAt && ACT.labelled(buttons.stopRepeats, id, "once"),
    ],
    back,
  );
  if (!report || !hasResults)
    return { body: lines([FormattedString.b(`${kinds[study.kind]}: ${study.name}`), status]), buttons: actions };

  const results = await resultsOfStudy(app, actor, id);
  const [[title = "", ...opening] = [], ...rest] = summaryText(t, summaryOf(results));
  const [chart] = chartsOf(t, results);
  return {
    body: lines([lines([FormattedString.b(title), ...opening]), ...rest.map((part) => lines(part)), status], "\n\n"),
    buttons: actions,
    files: [
      ...(chart ? [{ name: "chart.png", bytes: await chartPng(chart) }] : []),
      { name: `study-${id}.html`, bytes: Buffer.from(await asHtml(documentOf(t, results))) },
    ],
  };
}

export async function showStudy(app: Backend, ctx: BotContext, id: number): Promise<void> {
  await show(ctx, await studyScreen(app, ctx, await ownStudy(app, ctx.actor, id)));
}

/** The list of studies, each one's progress, and its report. */
export function overviewFeature(app: Backend, features: Features): void {
  async function showList(ctx: BotContext, page: number): Promise<void> {
    const { t, member } = ctx;
    const { about, kinds, buttons } = t.studies;
    const rows = (await listStudies(app, ctx.actor, 100)).map(({ id, name, kind, createdAt }) => [
      STUDY.labelled(oneLine(`${kind === "order" ? "🔀" : "👁"} ${day(createdAt, member.timeZone)} · ${name}`, 45), id),
    ]);
    const starts = (["visibility", "order"] as const).map((kind) => [NEW.labelled(buttons.new(kinds[kind]), kind)]);
    await show(ctx, { body: about, buttons: keyboard(...starts, ...paged(rows, page, STUDIES_PER_PAGE, LIST.data)) });
  }

  async function freeze(ctx: BotContext, id: number): Promise<void> {
    try {
      const { freeze: frozen, bytes } = await freezeStudy(app, ctx.actor, id, await codeVersion());
      await say(ctx, {
        body: ctx.t.studies.frozen(frozen.sha256, frozen.codeVersion),
        files: [{ name: `study-${id}.csv`, bytes }],
      });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      await (error instanceof UnknownCode ? refuse(ctx, ctx.t.studies.unknownCode) : showStudy(app, ctx, id));
    }
  }

  features.command({ ...forAnalysts("study"), describe: (t) => t.studies.command }, (ctx) => showList(ctx, 0));
  features.button(LIST, showList);
  features.button(STUDY, (ctx, id) => showStudy(app, ctx, id));
  features.button(ACT, async (ctx, id, act) => {
    const study = await ownStudy(app, ctx.actor, id);
    if (act === "report") return say(ctx, await studyScreen(app, ctx, study, true));
    if (act === "freeze") return freeze(ctx, id);
    await (act === "stop" ? stopStudy : stopRepeating)(app, ctx.actor, id);
    await showStudy(app, ctx, id);
  });
  features.button(RESUME, async (ctx, id, cap) => {
    await resumeStudy(app, ctx.actor, id, fromRoubles(cap));
    await showStudy(app, ctx, id);
  });
  features.button(CONFIRM, async (ctx, id) => {
    await confirmAndStart(app, ctx.actor, id);
    await showStudy(app, ctx, id);
  });

  for (const notice of [STUDY_ENDED, TO_CONFIRM]) {
    features.notice(notice, async (reader, { studyId }) => {
      const study = await ownStudy(app, reader.actor, studyId);
      return notice === STUDY_ENDED || study.state === "draft" ? studyScreen(app, reader, study, true) : undefined;
    });
  }
}
