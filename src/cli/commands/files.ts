import { writeFile } from "node:fs/promises";
import { checkRow, draftRowAlone } from "../../app/drafting/draft-file.ts";
import { readReviewFile } from "../../app/files/review-file.ts";
import { writerFor } from "../../app/files/table-writer.ts";
import type { Chains, Task } from "../../domain/models/routing.ts";
import { buyerWords } from "../../domain/replies/buyer-message.ts";
import type { Flag } from "../../domain/replies/reasons.ts";
import type { ReviewRow, RowDraft } from "../../domain/review-files.ts";
import type { Language } from "../../domain/shops.ts";
import { UserError } from "../../domain/user-error.ts";
import { FileRoutes } from "../file-routes.ts";
import { draftConcurrency, NO_PROVIDER } from "../gateway.ts";
import { checkOutput, print } from "../output.ts";
import { environment, parseSettings } from "../settings.ts";

const PROGRESS_MS = 2000;

function prepare() {
  const settings = parseSettings(environment());
  return { routes: new FileRoutes(settings), ahead: 4 * draftConcurrency(settings) };
}

/** Undefined when each of the tasks has a model. */
function unserved(chains: Chains, tasks: readonly Task[]): string | undefined {
  const left = tasks.filter((task) => chains[task].length === 0);
  if (left.length === 0) return undefined;
  return `No model serves ${left.join(", ")}. Set the key of a provider in its route, or change it with \`otklik models set\`.`;
}

/** Works on several rows at once, and yields each result in input order as soon as it is its turn. */
async function* inOrder<Result>(
  rows: ReviewRow[],
  ahead: number,
  work: (row: ReviewRow, index: number) => Promise<Result>,
) {
  const running: Promise<Result>[] = [];
  for (const [index, row] of rows.entries()) {
    running.push(work(row, index));
    if (running.length >= ahead) yield* running.splice(0, 1);
  }
  yield* running;
}

const describe = ({ kind, quote }: Flag) => (quote ? `${kind}: «${quote}»` : kind);

async function saveDrafts(out: string, rows: ReviewRow[], drafts: RowDraft[], language: Language): Promise<void> {
  const write = writerFor(out);
  if (!write) return writeFile(out, drafts.map((drafted) => `${JSON.stringify(drafted)}\n`).join(""));
  // The bot's catalogues are slow to load, and only a table needs them.
  const { MESSAGES } = await import("../../bot/messages/index.ts");
  const { draftsTable } = await import("../../bot/features/files/tables.ts");
  const drafted = rows.map((review, index) => ({ review, draft: drafts[index] ?? null }));
  await writeFile(out, await write(draftsTable(MESSAGES[language], drafted)));
}

/** A line on standard error every so often, and at the end. */
function progressOf(total: number): (done: number) => void {
  let shownAt = performance.now();
  return (done) => {
    if (performance.now() - shownAt < PROGRESS_MS && done < total) return;
    shownAt = performance.now();
    console.error(`${done} of ${total}`);
  };
}

interface DraftOptions {
  json?: boolean;
  out?: string;
  language: Language;
}

export async function draft(file: string, { json, out, language }: DraftOptions): Promise<void> {
  const { routes, ahead } = prepare();
  const rows = await readReviewFile(file);
  if (out) await checkOutput(out, file);
  if (!routes.hasModels) console.error("No model is configured, so only ratings with no text get a reply.");
  const hasWords = rows.some(({ message }) => buyerWords(message) !== "");
  if (routes.hasModels && hasWords) {
    const gap = unserved(await routes.load(), ["classify", "reply", "question", "verify", "rewrite"]);
    if (gap) console.error(gap);
  }
  if (rows.length > 0 && !hasWords) {
    console.error("No row has a buyer's words, so each is taken for a bare rating: the field is `text`.");
  }

  const drafts: RowDraft[] = [];
  const progress = progressOf(rows.length);
  for await (const drafted of inOrder(rows, ahead, (row, index) => draftRowAlone(routes.routeFor, row, index))) {
    drafts.push(drafted);
    if (json) console.log(JSON.stringify(drafted));
    else if (!out) {
      print(
        `${drafted.id}: ${drafted.decision}${drafted.reasons.length > 0 ? ` (${drafted.reasons.join(", ")})` : ""}`,
      );
      for (const line of [drafted.reply, ...drafted.findings.map(describe)]) if (line) print(`  ${line}`);
    }
    progress(drafts.length);
  }
  if (out) await saveDrafts(out, rows, drafts, language);

  const counts = ["publish", "review", "ask_seller", "skip"].map(
    (decision) => `${decision}: ${drafts.filter((drafted) => drafted.decision === decision).length}`,
  );
  const cost = drafts.reduce((sum, drafted) => sum + drafted.cost_rub, 0);
  const estimated = drafts.some((drafted) => drafted.cost_estimated) ? " (estimated)" : "";
  const saved = out ? ` Saved to ${out}.` : "";
  console[json ? "error" : "log"](
    `Rows: ${rows.length} (${counts.join(", ")}). Cost: ${cost.toFixed(2)} ₽${estimated}.${saved}`,
  );
}

export async function check(file: string, { json, withModel }: { json?: boolean; withModel?: boolean }): Promise<void> {
  const { routes, ahead } = prepare();
  if (withModel && !routes.hasModels) {
    throw new UserError(`--with-model needs a model. ${NO_PROVIDER}`);
  }
  const rows = await readReviewFile(file);
  if (rows.length > 0 && rows.every((row) => row.reply === null)) {
    console.error("No row has a reply to check: the field is `reply` or `seller_reply`.");
  }
  if (withModel && rows.some(({ reply }) => reply)) {
    const gap = unserved(await routes.load(), ["classify", "verify"]);
    if (gap) throw new UserError(`--with-model needs a model. ${gap}`);
  }

  let flagged = 0;
  let done = 0;
  const progress = progressOf(rows.length);
  for await (const checked of inOrder(rows, ahead, (row) => checkRow(row, withModel ? routes.routeFor : undefined))) {
    if (!checked.ok) flagged++;
    if (json) console.log(JSON.stringify(checked));
    else for (const violation of checked.violations) print(`${checked.id}: ${describe(violation)}`);
    progress(++done);
  }
  console[json ? "error" : "log"](`Replies: ${rows.length}, flagged: ${flagged}.`);
}
