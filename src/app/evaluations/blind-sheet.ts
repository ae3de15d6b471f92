import { randomInt } from "node:crypto";
import { eq } from "drizzle-orm";
import { shuffle, uniq } from "es-toolkit";
import { z } from "zod";
import { blindScores } from "../../db/schema/evals.ts";
import { buyerWords } from "../../domain/replies/buyer-message.ts";
import { Columns } from "../../tables/columns.ts";
import { namingFile, RowProblem, shown } from "../../tables/file-problem.ts";
import { readBytes } from "../../tables/source.ts";
import { procedure } from "../access/use-case.ts";
import { choice } from "../replies/files/review-fields.ts";
import { checkUnique, parseRow, readRows } from "../replies/files/rows.ts";
import { findRuns } from "./runs.ts";
import { sampled } from "./style.ts";

/** Consonants only, so that no spreadsheet takes a code for a number, a date or a word. */
const newCode = () => Array.from({ length: 10 }, () => "bcdfghjkmnpqrstvwxz"[randomInt(19)]).join("");

/** Replies in a random order, under codes that say nothing of who wrote them. A reply keeps its code. */
export const blindSheet = procedure("admin", async ({ db }, _, runIds: readonly number[], size: number) => {
  const { replies } = await sampled(db, await findRuns(db, runIds, "cases"), size);
  const sheet = [];
  for (const { runId, caseId, message, reply } of replies) {
    const [row] = await db
      .insert(blindScores)
      .values({ code: newCode(), runId, caseId })
      .onConflictDoUpdate({ target: [blindScores.runId, blindScores.caseId], set: { caseId } })
      .returning({ code: blindScores.code });
    sheet.push({
      code: row?.code ?? "",
      product: message.product,
      rating: message.rating,
      review: buyerWords(message),
      reply,
    });
  }
  return shuffle(sheet);
});
export type BlindRow = Awaited<ReturnType<typeof blindSheet>>[number];

const SHEET_COLUMNS = new Columns({ code: ["code", "код"], score: ["score", "балл"] }, { expected: "code and score" });

function readScore(written: string): number | undefined {
  const score = /^\d(?:[.,]\d+)?$/.test(written) ? Number(written.replace(",", ".")) : 0;
  return score >= 1 && score <= 5 ? score : undefined;
}

const sheetRow = z.object({
  code: z.string("must be text").toLowerCase(),
  score: choice(readScore, "must be a number from 1 to 5"),
});

/** Stores every score of a filled-in sheet, or none. A row with no score changes nothing. */
export const importBlindScores = procedure("operate", ({ db }, _, path: string) => {
  return namingFile(path, async () => {
    const { rows, fields } = await readRows(await readBytes(path), path, SHEET_COLUMNS);
    if (!fields.has("score") || !fields.has("code"))
      throw new RowProblem("the table needs the columns code and score.");
    const filled = rows.flatMap((row) => {
      if (Object.keys(row.values).length === 0) return [];
      const { code, score } = parseRow(sheetRow, row);
      return { id: code, score, place: row.place };
    });
    checkUnique(filled, "code");
    const scored = filled.filter(({ score }) => score !== undefined);
    if (scored.length === 0) throw new RowProblem("no row has a score yet.");
    const runIds = await db.transaction(async (tx) => {
      const touched = [];
      for (const { id, score, place } of scored) {
        const [row] = await tx.update(blindScores).set({ score }).where(eq(blindScores.code, id)).returning();
        if (!row) throw new RowProblem(`code ${shown(id)} was not exported from this installation.`, place);
        touched.push(row.runId);
      }
      return uniq(touched).sort((a, b) => a - b);
    });
    return { scored: scored.length, blank: filled.length - scored.length, runIds };
  });
});
