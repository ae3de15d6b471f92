// A report in the forms that a browser shows.

import type { Report } from "../app/evaluations/reports.ts";
import { asHtml } from "../documents/as-html.ts";
import { chartSvg } from "../documents/chart.ts";
import type { Block } from "../documents/document.ts";
import { faultLines } from "./evaluation-findings.ts";
import { details, documentOf, origins, section } from "./evaluation-reports.ts";
import type { Messages } from "./messages.ts";

export async function reportFile(t: Messages, trialId: number, report: Report) {
  return { name: `evaluation-${trialId}.html`, bytes: Buffer.from(await asHtml(documentOf(t, report))) };
}

async function drawn(block: Exclude<Block, { heading: string }>) {
  if (!("charts" in block)) return block;
  const charts = block.charts.map(async (chart) => ({ title: chart.title, svg: await chartSvg(chart) }));
  return { charts: await Promise.all(charts) };
}

/** All of the report but its recommendation, by heading, with the charts drawn. */
export async function reportSections(t: Messages, report: Report) {
  const blocks =
    report.kind === "judge"
      ? details(t, report)
      : [
          ...section(t.evals.found, faultLines(t, report)),
          ...details(t, report),
          { heading: t.evals.origins },
          ...origins(t, report),
        ];
  const sections: { title: string; blocks: Awaited<ReturnType<typeof drawn>>[] }[] = [];
  for (const block of blocks) {
    if ("heading" in block) sections.push({ title: block.heading, blocks: [] });
    else sections.at(-1)?.blocks.push(await drawn(block));
  }
  return sections;
}
