import { createHash } from "node:crypto";
import { desc, eq } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { type Freeze, studyFreezes } from "../../db/schema/study-decisions.ts";
import { spansOf } from "../../domain/studies/spans.ts";
import { UserError } from "../../domain/user-error.ts";
import { mutation, query } from "../access/use-case.ts";
import { lockStudy, type Recorded, recordOf, reviewOf } from "./decisions.ts";
import type { Study } from "./studies.ts";
import { onStudy } from "./studies.ts";

export const sha256 = (content: string | Buffer) => createHash("sha256").update(content).digest("hex");

const HEADER =
  "protocol_sha256,code_version,run,system,query,repetition,status,simulated,answer_sha256,brand,spans,proposed,proposed_rank,decided,rank,offer,decision_id";

/** Written here, since a library's next release could change a byte of it. The apostrophe keeps a name from being a formula. */
function cell(value: string | number | boolean | null | undefined): string {
  const text = `${value ?? ""}`.replace(/^[=+\-@\t\r]/, "'$&");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A stored format: every frozen study must rebuild to these very bytes, so it never changes. */
function finalCsv(
  { protocolHash }: Study,
  record: readonly Recorded[],
  { pending, codeVersion }: Pick<Freeze, "pending" | "codeVersion">,
): Buffer {
  const unanswered = new Set(pending);
  const rows = record.flatMap((answer) => {
    const { key, system, subject, repetition, status, simulated, text, citations, items } = answer;
    const opening = [protocolHash, codeVersion, key, system, subject, repetition];
    const answered = [
      status,
      simulated,
      sha256(JSON.stringify([text, citations.map(({ url, start, end }) => [url, start, end])])),
    ];
    if (unanswered.has(key)) return [[...opening, "pending"]];
    if (items.length === 0) return [[...opening, ...answered]];
    return items.map(({ item, proposal, standing, decision }) => {
      const spans = spansOf(answer, item)
        .map(({ start, end }) => `${start}-${end}`)
        .join(" ");
      return [
        ...opening,
        ...answered,
        item,
        spans,
        proposal?.verdict,
        proposal?.rank,
        standing.verdict,
        standing.rank,
        standing.offer,
        decision?.id,
      ];
    });
  });
  const lines = rows.map((row) =>
    HEADER.split(",")
      .map((_, at) => cell(row[at]))
      .join(","),
  );
  return Buffer.from(`\uFEFF${[HEADER, ...lines].join("\r\n")}\r\n`);
}

/** The newest first. */
export function freezesOf(db: Db, { id }: Study): Promise<Freeze[]> {
  return db.select().from(studyFreezes).where(eq(studyFreezes.studyId, id)).orderBy(desc(studyFreezes.id));
}

const pendingIn = (record: readonly Recorded[]) =>
  record.flatMap(({ key, status }) => (status === "pending" ? key : []));

/** Whether nothing has been answered or decided since. */
export function isCurrent(freeze: Freeze, record: readonly Recorded[]): boolean {
  return freeze.lastDecision === reviewOf(record).lastDecision && freeze.pending.length === pendingIn(record).length;
}

/** Records the hash of the final CSV. With nothing new since the last freeze, it gives that one again. */
export const freezeStudy = mutation(
  "analyse",
  onStudy(async ({ db }, by, study, codeVersion: string) => {
    await lockStudy(db, study);
    const record = await recordOf(db, study);
    const { open, lastDecision } = reviewOf(record);
    if (study.state === "running" || !record.some(({ status }) => status === "valid"))
      throw new UserError(`Study ${study.id} is running, or has no valid answer.`);
    if (open > 0) throw new UserError(`Study ${study.id} is provisional: ${open} of its proposals are undecided.`);
    const [last] = await freezesOf(db, study);
    if (last && isCurrent(last, record)) return { freeze: last, bytes: finalCsv(study, record, last) };
    const terms = { pending: pendingIn(record), codeVersion };
    const bytes = finalCsv(study, record, terms);
    const [freeze] = await db
      .insert(studyFreezes)
      .values({ studyId: study.id, lastDecision, ...terms, sha256: sha256(bytes), author: by.person?.name })
      .returning();
    if (!freeze) throw new TypeError("The insert returned no row");
    return { freeze, bytes };
  }),
);

/** The final CSV, built anew from the stored answers and the decisions that stood then. */
export const rebuildFrozen = query(
  "analyse",
  onStudy(async ({ db }, _, study, freeze: Freeze) =>
    finalCsv(study, await recordOf(db, study, freeze.lastDecision), freeze),
  ),
);

export const listFreezes = query(
  "analyse",
  onStudy(({ db }, _, study) => freezesOf(db, study)),
);
