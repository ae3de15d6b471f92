import { withReceipts } from "../../app/models/with-receipts.ts";
import { checkRow } from "../../app/replies/drafting/check-file.ts";
import { answeredRow, draftRow } from "../../app/replies/drafting/draft-file.ts";
import { readReviewFile } from "../../app/replies/files/review-file.ts";
import { toRoubles } from "../../domain/models/cost.ts";
import type { Chains, Task } from "../../domain/models/routing.ts";
import { buyerWords } from "../../domain/replies/buyer-message.ts";
import type { Flag } from "../../domain/replies/reasons.ts";
import { isAnswered, type ReviewRow, type RowDraft, unreadColumns } from "../../domain/review-files.ts";
import type { Language } from "../../domain/shops.ts";
import { UserError } from "../../domain/user-error.ts";
import { draftConcurrency, NO_PROVIDER } from "../../service/gateway.ts";
import { environment, parseSettings } from "../../service/settings.ts";
import { shown } from "../../tables/file-problem.ts";
import { writerFor } from "../../tables/table-writer.ts";
import { FileRoutes } from "../file-routes.ts";
import { type FileShop, withFileShop } from "../file-shop.ts";
import { checkOutput, isDevice, print, saveWhole } from "../output.ts";
import { PaidAnswers, unsaved } from "../paid-answers.ts";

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
  if (!write) return saveWhole(out, drafts.map((drafted) => `${JSON.stringify(drafted)}\n`).join(""));
  // The bot's catalogues are slow to load, and only a table needs them.
  const { MESSAGES } = await import("../../wording/messages.ts");
  const { draftsTable } = await import("../../wording/workbooks.ts");
  const drafted = rows.map((review, index) => ({ review, draft: drafts[index] ?? null }));
  await saveWhole(out, await write(draftsTable(MESSAGES[language], drafted)));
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

/** Reads the rows, and names the unknown columns that hold prose. */
async function readRows(file: string, { marketplace }: FileShop): Promise<ReviewRow[]> {
  const rows = await readReviewFile(file, marketplace);
  const columns = unreadColumns(rows).map(shown).join(", ");
  if (columns) {
    console.error(`Unknown columns hold text: ${columns}. If it is the buyers' words, name them text, pros or cons.`);
  }
  return rows;
}

async function loadRoutes(routes: FileRoutes, rows: ReviewRow[]): Promise<void> {
  if (!routes.hasModels) console.error("No model is configured, so only ratings with no text get a reply.");
  else if (rows.some(({ message }) => buyerWords(message) !== "")) {
    const gap = unserved(await routes.load(), ["classify", "reply", "question", "verify", "rewrite"]);
    if (gap) console.error(gap);
  }
}

function printDraft({ id, decision, reasons, answered, has_reply, reply, findings, knowledge = [] }: RowDraft): void {
  const why = answered ? "already answered" : [...reasons, ...(has_reply ? ["has a reply already"] : [])].join(", ");
  print(`${id}: ${decision}${why && ` (${why})`}`);
  for (const line of [
    reply,
    ...findings.map(describe),
    knowledge.map(({ kind, id }) => `Uses ${kind} ${id}.`).join(" "),
  ])
    if (line) print(`  ${line}`);
}

function summary(drafts: RowDraft[], paid: PaidAnswers | undefined): string {
  const counts = ["publish", "review", "ask_seller", "skip"].map(
    (decision) => `${decision}: ${drafts.filter((drafted) => drafted.decision === decision).length}`,
  );
  const answered = drafts.filter((drafted) => drafted.answered).length;
  const cost = drafts.reduce((sum, drafted) => sum + drafted.cost_rub, 0);
  const estimated = drafts.some((drafted) => drafted.cost_estimated) ? " (estimated)" : "";
  return [
    `Rows: ${drafts.length} (${counts.join(", ")}).`,
    answered > 0 && `Skipped as already answered: ${answered}; --include-answered drafts them too.`,
    `Cost: ${cost.toFixed(2)} ₽${estimated}.`,
    paid?.resumed.rows &&
      `Resumed rows: ${paid.resumed.rows}, for which ${toRoubles(paid.resumed.cost).toFixed(2)} ₽ of that was paid earlier.`,
  ]
    .filter(Boolean)
    .join(" ");
}

interface DraftOptions {
  shop?: string;
  json?: boolean;
  out?: string;
  includeAnswered?: boolean;
  language: Language;
}

export const draft = (file: string, options: DraftOptions) =>
  withFileShop(options.shop, (shop) => draftFile(file, shop, options));

async function draftFile(
  file: string,
  shop: FileShop,
  { json, out, includeAnswered, language }: DraftOptions,
): Promise<void> {
  const { routes, ahead } = prepare();
  const rows = await readRows(file, shop);
  if (out) await checkOutput(out, file);
  // Drafts that are only shown may be wanted beside the old replies. A saved table is for pasting.
  const isWanted = (row: ReviewRow) => !out || includeAnswered || !isAnswered(row);
  await loadRoutes(routes, rows.filter(isWanted));
  // With no model nothing is paid for, and an earlier run's answers are left for a run that has one.
  const resumable = out && routes.hasModels && !(await isDevice(out));
  const paid = resumable ? await PaidAnswers.open(out, routes.identity) : undefined;
  paid?.stopOnSignals();

  let outages = 0;
  async function draftOne(row: ReviewRow, index: number): Promise<RowDraft> {
    if (!isWanted(row)) return answeredRow(row);
    const { receipts, ledger } = paid?.forRow(row) ?? unsaved();
    const route = routes.routeFor(withReceipts(ledger, receipts));
    const { row: filled, ...sources } = await shop.inShop(row);
    const { drafted, outage } = await draftRow(filled, index, { route, ...sources }, receipts);
    if (outage) outages++;
    return isAnswered(row) ? { ...drafted, has_reply: true } : drafted;
  }

  const drafts: RowDraft[] = [];
  const progress = progressOf(rows.length);
  for await (const drafted of inOrder(rows, ahead, draftOne)) {
    drafts.push(drafted);
    if (json) console.log(JSON.stringify(drafted));
    else if (!out) printDraft(drafted);
    progress(drafts.length);
  }
  if (out) await saveDrafts(out, rows, drafts, language);
  if (outages === 0) await paid?.discard();
  else if (paid) console.error(`Rows that met an outage: ${outages}. Run the same command to pay for those alone.`);
  console[json ? "error" : "log"](`${summary(drafts, paid)}${out ? ` Saved to ${out}.` : ""}`);
}

interface CheckOptions {
  shop?: string;
  json?: boolean;
  withModel?: boolean;
}

export const check = (file: string, options: CheckOptions) =>
  withFileShop(options.shop, (shop) => checkFile(file, shop, options));

async function checkFile(file: string, shop: FileShop, { json, withModel }: CheckOptions): Promise<void> {
  const { routes, ahead } = prepare();
  if (withModel && !routes.hasModels) {
    throw new UserError(`--with-model needs a model. ${NO_PROVIDER}`);
  }
  const rows = await readRows(file, shop);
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
  const checkOne = async (row: ReviewRow) => checkRow(await shop.inShop(row), withModel ? routes.routeFor : undefined);
  for await (const checked of inOrder(rows, ahead, checkOne)) {
    if (!checked.ok) flagged++;
    if (json) console.log(JSON.stringify(checked));
    else for (const violation of checked.violations) print(`${checked.id}: ${describe(violation)}`);
    progress(++done);
  }
  console[json ? "error" : "log"](`Replies: ${rows.length}, flagged: ${flagged}.`);
}
