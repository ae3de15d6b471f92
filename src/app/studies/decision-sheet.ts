import { z } from "zod";
import { faultIn, LAST_RANK, sameVerdict, type Verdict } from "../../domain/studies/decisions.ts";
import { Columns } from "../../tables/columns.ts";
import { namingFile, type Place, RowProblem, shown } from "../../tables/file-problem.ts";
import { readBytes } from "../../tables/source.ts";
import type { OutputTable } from "../../tables/table-writer.ts";
import { procedure } from "../access/use-case.ts";
import { choice } from "../replies/files/review-fields.ts";
import { checkUnique, parseRow, readRows } from "../replies/files/rows.ts";
import { type Decision, decide, Overtaken, type Recorded, recordOf } from "./decisions.ts";
import type { Study } from "./studies.ts";
import { onStudy } from "./studies.ts";

/** A spreadsheet would take a run id of digits and one «e» for a number. */
const runCell = (key: string) => `r${key}`;

type SheetRow = { answer: Recorded } & Partial<Recorded["items"][number]>;

/** A row for each proposal, and an empty one for an answer that has none, where a missed brand can be added. */
export function decisionSheet({ protocol }: Study, record: readonly Recorded[]): OutputTable<SheetRow> {
  const rows = record
    .filter(({ status }) => status === "valid")
    .flatMap((answer): SheetRow[] =>
      answer.items.length > 0 ? answer.items.map((item) => ({ answer, ...item })) : [{ answer }],
    );
  const column = (title: string, width: number, value: OutputTable<SheetRow>["columns"][number]["value"]) => ({
    title,
    width,
    value,
  });
  const isOrder = protocol.kind === "order";
  const detail = isOrder ? "offer" : "rank";
  return {
    name: "decisions",
    rows,
    columns: [
      column("run", 12, ({ answer }) => runCell(answer.key)),
      column("system", 14, ({ answer }) => answer.system),
      column("query", 30, ({ answer }) =>
        isOrder ? answer.subject : protocol.queries.find(({ id }) => id === answer.subject)?.text,
      ),
      column("answer", 80, ({ answer }) => answer.text),
      isOrder
        ? column("suspected", 40, ({ answer }) =>
            answer.reading?.outcome?.suspects.map(({ why, quote }) => `${why}: ${quote}`).join("\n"),
          )
        : column("brand", 16, ({ item }) => item),
      column("proposed", 30, ({ proposal }) => proposal?.verdict),
      column(`proposed_${detail}`, 10, ({ proposal }) => proposal?.[detail]),
      column("decision", 30, ({ decision }) => decision?.verdict),
      column(detail, 8, ({ decision }) => decision?.[detail]),
      column("replaces", 10, ({ decision }) => decision?.id),
    ],
  };
}

const whole = (most: number) =>
  choice(
    (written) =>
      /^\d+([.,]0+)?$/.test(written) && Number.parseInt(written, 10) >= 1 && Number.parseInt(written, 10) <= most
        ? Number.parseInt(written, 10)
        : undefined,
    `must be a whole number from 1 to ${most}`,
  );
const text = z.string("must be text");
const rowSchema = z.object({
  run: text.toLowerCase(),
  brand: text.default(""),
  decision: text.toLowerCase().optional(),
  rank: whole(LAST_RANK),
  offer: text.toUpperCase().optional(),
  replaces: whole(Number.MAX_SAFE_INTEGER),
});
const COLUMNS = new Columns(Object.fromEntries(Object.keys(rowSchema.shape).map((field) => [field, [field]])), {
  expected: "run, brand and decision",
});

const AGREED = ["ok", "ок", "yes", "да", "+"];

function decisionIn(
  { protocol }: Study,
  answer: Recorded | undefined,
  row: z.infer<typeof rowSchema>,
  place: Place,
): Decision {
  const refuse = (why: string) => new RowProblem(`${why}.`, place);
  if (answer?.status !== "valid") throw refuse(`run ${shown(row.run)} is no valid answer of this study`);
  const brands = protocol.kind === "visibility" ? protocol.brands : [];
  const brand = brands.find(({ name }) => name.toLowerCase() === row.brand.toLowerCase());
  if (protocol.kind === "visibility" && !brand) throw refuse(`the study has no brand ${shown(row.brand)}`);
  const item = brand?.name ?? row.brand;
  const { proposal } = answer.items.find((one) => one.item === item) ?? {};
  const typed = {
    item,
    verdict: row.decision?.replace(/[\s-]+/g, "_") as Verdict,
    rank: row.rank ?? null,
    offer: row.offer ?? null,
  };
  const agreed = AGREED.includes(typed.verdict);
  if (agreed && !proposal) throw refuse("nothing was proposed here, so name the decision");
  if (
    agreed &&
    proposal &&
    !sameVerdict(proposal, { ...proposal, rank: typed.rank ?? proposal.rank, offer: typed.offer ?? proposal.offer })
  ) {
    throw refuse("ok takes the proposal whole. To change its rank or offer, name the decision");
  }
  const made = agreed && proposal ? proposal : typed;
  const fault = faultIn(protocol, made);
  if (fault) throw refuse(fault);
  return { ...made, run: answer.key, replaces: row.replaces ?? null };
}

/** Stores every decision of a filled-in sheet, or none. Importing it again changes nothing. */
export const importDecisions = procedure(
  "operate",
  onStudy(({ db }, _, study, path: string, author: string | null) => {
    return namingFile(path, async () => {
      const { rows, fields } = await readRows(await readBytes(path), path, COLUMNS);
      if (!fields.has("run") || !fields.has("decision"))
        throw new RowProblem("the table needs the columns run and decision.");
      const answers = new Map((await recordOf(db, study)).map((answer) => [runCell(answer.key), answer]));
      const made = rows.flatMap((row) => {
        const { decision, rank, offer } = row.values;
        if (decision === undefined && (rank ?? offer) !== undefined)
          throw new RowProblem("a rank or an offer needs a decision beside it.", row.place);
        if (decision === undefined) return [];
        const parsed = parseRow(rowSchema, row);
        const answer = answers.get(parsed.run);
        const one = decisionIn(study, answer, parsed, row.place);
        // A row left as it was exported says nothing against a colleague's later correction.
        const exported = answer?.items
          .find(({ item }) => item === one.item)
          ?.history.find(({ id }) => id === one.replaces);
        return {
          id: `${parsed.run} ${one.item}`.trim(),
          place: row.place,
          decision: one,
          untouched: exported && sameVerdict(exported, one),
        };
      });
      checkUnique(made, "the decision on");
      return decide(
        db,
        study,
        made.flatMap(({ decision, untouched }) => (untouched ? [] : decision)),
        author,
      ).catch((error) => {
        if (!(error instanceof Overtaken)) throw error;
        throw new RowProblem(
          "somebody has decided this since the export. Export again.",
          made.find(({ decision }) => decision === error.decision)?.place,
        );
      });
    });
  }),
);
