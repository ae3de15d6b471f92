import { and, asc, eq, lte } from "drizzle-orm";
import { chunk, sortBy, uniq } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import { studies } from "../../db/schema/studies.ts";
import { type StoredDecision, studyDecisions, studyReadings } from "../../db/schema/study-decisions.ts";
import { grouped } from "../../domain/grouped.ts";
import { faultIn, needsPerson, type Proposal, sameVerdict } from "../../domain/studies/decisions.ts";
import { UserError } from "../../domain/user-error.ts";
import { mutation } from "../access/use-case.ts";
import { answersOf } from "./answers.ts";
import type { Study } from "./studies.ts";
import { onStudy } from "./studies.ts";

/** Every planned run with its answer, the rules' reading and people's decisions, up to a decision's id if one is given. */
export async function recordOf(db: Db, study: Study, lastDecision = Number.MAX_SAFE_INTEGER) {
  const [answers, readings, decisions] = await Promise.all([
    answersOf(db, study),
    db.select().from(studyReadings).where(eq(studyReadings.studyId, study.id)),
    db
      .select()
      .from(studyDecisions)
      .where(and(eq(studyDecisions.studyId, study.id), lte(studyDecisions.id, lastDecision)))
      .orderBy(asc(studyDecisions.id)),
  ]);
  const readingOf = new Map(readings.map((reading) => [reading.run, reading]));
  const decisionsOf = grouped(decisions, ({ run }) => run);
  return sortBy(answers, ["system", "subject", "repetition"]).map((answer, place) => {
    const reading = readingOf.get(answer.key);
    const [proposals, made] = [reading?.proposals ?? [], decisionsOf.get(answer.key) ?? []];
    const items = uniq([...proposals, ...made].map(({ item }) => item)).flatMap((item) => {
      const history: StoredDecision[] = made.filter((one) => one.item === item);
      const [proposal, decision] = [proposals.find((one) => one.item === item), history.at(-1)];
      const standing: Proposal | undefined = decision ?? proposal;
      return standing ? { item, proposal, decision, history, standing, open: !decision && needsPerson(standing) } : [];
    });
    // An answer that a running study has just got counts once it has been read.
    const status = answer.status === "valid" && !reading ? ("pending" as const) : answer.status;
    return { ...answer, status, place, reading, items };
  });
}
export type Recorded = Awaited<ReturnType<typeof recordOf>>[number];

/** How far people have got, and how often they changed a proposal in the held-out sample. A brand that they added is a change. */
export function reviewOf(record: readonly Recorded[]) {
  const items = record.flatMap(({ items: all }) => all);
  const sample = record.flatMap(({ reading, items: all }) =>
    reading?.heldOut ? all.filter(({ decision }) => decision) : [],
  );
  const changed = sample.filter(({ proposal, standing }) => !proposal || !sameVerdict(proposal, standing));
  return {
    open: items.filter(({ open }) => open).length,
    decided: items.filter(({ decision }) => decision).length,
    changed: { count: changed.length, of: sample.length },
    lastDecision: items.reduce((last, { decision }) => Math.max(last, decision?.id ?? 0), 0),
  };
}

export interface Decision extends Proposal {
  run: string;
  /** The decision that its author saw standing, if any. */
  replaces: number | null;
}

export class Overtaken extends UserError {
  constructor(readonly decision: Decision) {
    super("somebody has decided this since it was shown");
  }
}

/** Serialises the decisions and freezes of one study. */
export const lockStudy = (tx: Db, { id }: Study) =>
  tx.select({ id: studies.id }).from(studies).where(eq(studies.id, id)).for("no key update");

/** Appends all of these or none, and returns how many were new. Throws `Overtaken` for one made on a stale view. */
export function decide(db: Db, study: Study, decisions: readonly Decision[], author: string | null): Promise<number> {
  return db.transaction(async (tx) => {
    await lockStudy(tx, study);
    const stored = await tx
      .select()
      .from(studyDecisions)
      .where(eq(studyDecisions.studyId, study.id))
      .orderBy(asc(studyDecisions.id));
    const standing = new Map(stored.map((one) => [`${one.run} ${one.item}`, one]));
    const news = decisions.filter((decision) => {
      const fault = faultIn(study.protocol, decision);
      if (fault) throw new UserError(fault);
      const last = standing.get(`${decision.run} ${decision.item}`);
      if (last && sameVerdict(last, decision)) return false;
      if ((last?.id ?? null) !== decision.replaces) throw new Overtaken(decision);
      return true;
    });
    for (const batch of chunk(news, 500)) {
      const rows = batch.map(({ run, item, verdict, rank, offer, replaces }) => ({
        studyId: study.id,
        run,
        item,
        verdict,
        rank,
        offer,
        replaces,
        author,
      }));
      await tx.insert(studyDecisions).values(rows);
    }
    return news.length;
  });
}

export const decideProposals = mutation(
  "analyse",
  onStudy(({ db }, by, study, decisions: readonly Decision[]) => decide(db, study, decisions, by.member.name)),
);
