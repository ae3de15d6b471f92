import { omit } from "es-toolkit";
import { OPERATOR } from "../../app/access/actor.ts";
import { codeVersion } from "../../app/studies/code-version.ts";
import { decisionSheet, importDecisions } from "../../app/studies/decision-sheet.ts";
import { reviewOf } from "../../app/studies/decisions.ts";
import { freezeStudy, listFreezes, rebuildFrozen, sha256 } from "../../app/studies/freeze.ts";
import { recordOfStudy, resultsOfStudy } from "../../app/studies/read-studies.ts";
import { asHtml } from "../../documents/as-html.ts";
import { asText } from "../../documents/as-text.ts";
import { toRoubles } from "../../domain/models/cost.ts";
import type { Language } from "../../domain/shops.ts";
import { VERDICTS } from "../../domain/studies/decisions.ts";
import { spansOf } from "../../domain/studies/spans.ts";
import { UserError } from "../../domain/user-error.ts";
import { readBytes } from "../../tables/source.ts";
import { writerFor } from "../../tables/table-writer.ts";
import { MESSAGES } from "../../wording/messages.ts";
import { traceLines } from "../../wording/studies.ts";
import { documentOf } from "../../wording/study-report.ts";
import { checkOutput, checkPage, print, printJson, saveNew, saveWhole } from "../output.ts";
import { withStudy } from "./study-run.ts";

export async function report(
  id: number,
  { json, out, language }: { json?: boolean; out?: string; language: Language },
): Promise<void> {
  await checkPage(out);
  await withStudy(id, async (app) => {
    const results = await resultsOfStudy(app, OPERATOR, id);
    const document = documentOf(MESSAGES[language], results);
    if (out) await saveWhole(out, await asHtml(document));
    if (json) printJson({ ...omit(results, ["record", "cost"]), roubles: toRoubles(results.cost) });
    else if (out) print(`Saved to ${out}.`);
    else console.log(asText(document, 0));
  });
}

export async function exportSheet(id: number, { out }: { out: string }): Promise<void> {
  const write = writerFor(out);
  if (!write) throw new UserError("--out must end in .csv or .xlsx.");
  await checkOutput(out);
  await withStudy(id, async (app, study) => {
    const record = await recordOfStudy(app, OPERATOR, id);
    await saveNew(out, await write(decisionSheet(study, record)));
    print(
      `Saved to ${out}. Proposals that wait for a decision: ${reviewOf(record).open}.`,
      `In the column decision, write ok or one of: ${VERDICTS[study.kind].join(", ")}.`,
      `Then: otklik study import ${id} ${out}`,
    );
  });
}

export function importSheet(id: number, file: string, { by }: { by?: string }): Promise<void> {
  return withStudy(id, async (app) => {
    const added = await importDecisions(app, OPERATOR, id, file, by ?? null);
    print(`New decisions: ${added}. Still undecided: ${reviewOf(await recordOfStudy(app, OPERATOR, id)).open}.`);
  });
}

export async function freeze(id: number, { out }: { out: string }): Promise<void> {
  await checkOutput(out);
  const version = await codeVersion();
  await withStudy(id, async (app) => {
    const { freeze: frozen, bytes } = await freezeStudy(app, OPERATOR, id, version);
    await saveNew(out, bytes);
    print(`Saved to ${out}.`, `SHA-256: ${frozen.sha256}`, `Code version: ${frozen.codeVersion}`);
  });
}

export function verify(id: number, file: string | undefined): Promise<void> {
  return withStudy(id, async (app) => {
    const all = await listFreezes(app, OPERATOR, id);
    if (all.length === 0) throw new UserError(`Study ${id} has not been frozen.`);
    const hash = file && sha256(await readBytes(file));
    const frozen = hash ? all.find((one) => one.sha256 === hash) : all[0];
    if (!frozen)
      throw new UserError(
        `${file} is not a final CSV of study ${id}: its SHA-256 is ${hash}. A spreadsheet changes a file that it saves.`,
      );
    const rebuilt = sha256(await rebuildFrozen(app, OPERATOR, id, frozen));
    if (rebuilt !== frozen.sha256)
      throw new UserError(
        `The stored answers or labels have changed: they rebuild to ${rebuilt}, and were frozen as ${frozen.sha256}.`,
      );
    print(
      `Rebuilt byte for byte: ${rebuilt}`,
      ...(frozen === all[0] ? [] : ["The study has been frozen again since."]),
    );
  });
}

interface Tracing {
  brand?: string;
  system?: string;
  query?: string;
  json?: boolean;
}

export function trace(id: number, { json, system, query, brand: written }: Tracing): Promise<void> {
  return withStudy(id, async (app, study) => {
    const { protocol } = study;
    const brand =
      protocol.kind === "visibility"
        ? protocol.brands.find(({ name }) => name.toLowerCase() === written?.toLowerCase())?.name
        : undefined;
    if (written && !brand) throw new UserError(`Study ${id} has no brand "${written}".`);
    const answers = (await recordOfStudy(app, OPERATOR, id)).filter(
      (one) => one.system === (system ?? one.system) && one.subject === (query ?? one.subject),
    );
    if (answers.length === 0) throw new UserError(`Study ${id} has no such system or query.`);
    for (const answer of answers) {
      const { key: run, subject, repetition, status, text, citations } = answer;
      const items = answer.items
        .filter(({ item }) => item === (brand ?? item))
        .map(({ item, proposal, history }) => ({ item, spans: spansOf(answer, item), proposal, decisions: history }));
      if (json) printJson({ run, system: answer.system, query: subject, repetition, status, items, text, citations });
      else
        print(
          `${run}  ${answer.system} · ${subject} · ${repetition} · ${status}`,
          ...traceLines(MESSAGES.en, protocol, answer, brand).map((line) => `  ${line}`),
        );
    }
  });
}
