import { OPERATOR } from "../../app/access/actor.ts";
import { type BlindRow, blindSheet, importBlindScores } from "../../app/evaluations/blind-sheet.ts";
import type { Report } from "../../app/evaluations/reports.ts";
import { judgesReport, rawAnswers, recentRuns, rescoreRuns, runsReport } from "../../app/evaluations/stored-runs.ts";
import { asHtml } from "../../documents/as-html.ts";
import { asText } from "../../documents/as-text.ts";
import { rateOf } from "../../domain/evals/scores.ts";
import { withApp } from "../../service/runtime.ts";
import { type OutputColumn, writerFor } from "../../tables/table-writer.ts";
import { documentOf } from "../../wording/evaluation-reports.ts";
import { MESSAGES } from "../../wording/messages.ts";
import { checkOutput, checkPage, print, printJson, saveNew, saveWhole } from "../output.ts";

export interface Reporting {
  json?: boolean;
  out?: string;
}

export async function showReport(report: Report, { json, out }: Reporting): Promise<void> {
  const document = documentOf(MESSAGES.en, report);
  if (json) printJson(report);
  else console.log(asText(document));
  if (out) await saveWhole(out, await asHtml(document));
  if (out) console.error(`Saved to ${out}.`);
  else if (!json && report.kind !== "judge" && report.runs.length > 0) {
    console.error(
      `\nFor the charts and every failure: otklik eval report ${report.runs.map(({ id }) => id).join(" ")} --out report.html`,
    );
  }
}

export async function report(ids: number[], options: Reporting): Promise<void> {
  await checkPage(options.out);
  await withApp(async (app) => showReport(await runsReport(app, OPERATOR, ids), options));
}

export async function judgeReport(ids: number[], options: Reporting): Promise<void> {
  await checkPage(options.out);
  await withApp(async (app) => {
    const style = await judgesReport(app, OPERATOR, ids);
    if (style.judges.length === 0)
      console.error(`No judge has scored these runs yet: otklik eval judge run ${ids.join(" ")}`);
    await showReport(style, options);
  });
}

export async function score(ids: number[], options: Reporting & { set?: string; patterns?: string }): Promise<void> {
  await checkPage(options.out);
  await withApp(async (app) => {
    const { scored, ownSet } = await rescoreRuns(app, OPERATOR, ids, options);
    const hint = ownSet && !options.set ? " To read an edited file, name it with --set." : "";
    for (const { from, to } of scored)
      console.error(
        from === to
          ? `Run ${from} is already scored by these rules.${hint}`
          : `Run ${from} is scored again as run ${to}.`,
      );
    await showReport(
      await runsReport(
        app,
        OPERATOR,
        scored.map(({ to }) => to),
      ),
      options,
    );
  });
}

export function list({ json }: { json?: boolean }): Promise<void> {
  return withApp(async (app) => {
    const runs = (await recentRuns(app, OPERATOR))
      .reverse()
      .map(({ id, kind, model, set, state, basedOn, scores, prompts, createdAt }) => {
        const main = scores.all ?? scores.verify ?? scores.judge;
        const tasks = Object.keys(prompts);
        return {
          id,
          kind,
          model,
          tasks,
          set,
          state,
          basedOn,
          score: main ? rateOf(main) : null,
          simulated: main?.simulated ?? false,
          createdAt,
        };
      });
    if (json) return runs.forEach(printJson);
    if (runs.length === 0) return print("There are no runs yet. Start one with `otklik eval run MODEL`.");
    const rows = runs.map(({ id, kind, model, tasks, set, state, basedOn, score: main, simulated, createdAt }) => [
      `${id}`,
      createdAt.toISOString().slice(0, 10),
      model,
      `${tasks.join(",")}${basedOn ? ` (of run ${basedOn})` : ""}`,
      `${set.name} ${set.version}`,
      state,
      main === null
        ? ""
        : `${kind === "judge" ? main.toFixed(2) : `${(100 * main).toFixed(1)}%`}${simulated ? " [simulated]" : ""}`,
    ]);
    console.log(
      asText({
        title: "Runs",
        language: "en",
        blocks: [{ head: ["Run", "Date", "Model", "Tasks", "Set", "State", "Score"], rows }],
      }),
    );
  });
}

export function answers(id: number): Promise<void> {
  return withApp(async (app) => {
    for (const answer of await rawAnswers(app, OPERATOR, id)) printJson(answer);
  });
}

const BLIND_COLUMNS: OutputColumn<BlindRow>[] = [
  { title: "code", width: 13, value: ({ code }) => code },
  { title: "product", width: 25, value: ({ product }) => product },
  { title: "rating", width: 8, value: ({ rating }) => rating },
  { title: "review", width: 55, value: ({ review }) => review },
  { title: "reply", width: 55, value: ({ reply }) => reply },
  { title: "score", width: 8, value: () => null },
];

export async function exportBlind(ids: number[], { out, cases }: { out: string; cases: number }): Promise<void> {
  await checkOutput(out);
  await withApp(async (app) => {
    const rows = await blindSheet(app, OPERATOR, ids, cases);
    const table = await writerFor(out)?.({ name: "replies", columns: BLIND_COLUMNS, rows });
    await saveNew(out, table ?? rows.map((row) => `${JSON.stringify({ ...row, score: null })}\n`).join(""));
    print(
      `Saved ${rows.length} replies to ${out}. Score the style of each from 1 to 5, then: otklik eval judge import ${out}`,
    );
  });
}

export function importBlind(file: string): Promise<void> {
  return withApp(async (app) => {
    const { scored, blank, runIds } = await importBlindScores(app, OPERATOR, file);
    print(`Scores stored: ${scored}. Rows with no score: ${blank}. Next: otklik eval judge report ${runIds.join(" ")}`);
  });
}
