import { eq } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import type { Person } from "../../../db/queries/apply-event.ts";
import { facts, type StoredFact } from "../../../db/schema/facts.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { breadthOf, type NewEntry } from "../../../domain/knowledge/entry.ts";
import { faultOf } from "../../../domain/knowledge/faults.ts";
import { tidyEntry } from "../../../domain/knowledge/fields.ts";
import { Forbidden } from "../../access/actor.ts";
import type { Caller } from "../../access/caller.ts";
import { mutation, shopMutation } from "../../access/use-case.ts";
import type { Outcome, Refusal } from "../../act.ts";
import { holdFirstAnswer } from "./follow-answers.ts";
import { readConflicts } from "./open-conflicts.ts";
import { isRestorable, mayDeclare } from "./read-facts.ts";
import { redraftQuestions } from "./redraft-questions.ts";
import { factFromReply } from "./remember.ts";
import { isSameEntry, rewriteEntries } from "./rewrite-entries.ts";
import { checkForClashes, saveEntries, twinOf } from "./save-entries.ts";
import { expiryOf } from "./shelf-life.ts";
import { doubtFacts, dropFact, noteChange, releaseSettled } from "./withdraw.ts";

/** A person's act on the version of an entry that they were shown. */
interface FactAct {
  factId: number;
  version: number;
}

function refusalOf(entry: NewEntry, { marketplace }: Shop): Refusal | undefined {
  const fault = faultOf(entry, marketplace);
  return fault && { refused: "fault", fault };
}

type Added = Refusal | { refused?: undefined; factId: number; known: boolean };

/** One that the shop already has is `known`, and is left as it is. */
export const addFact = shopMutation("decide", async ({ db }, by, shop, given: NewEntry): Promise<Added> => {
  if (!mayDeclare(by, given)) throw new Forbidden();
  const entry = tidyEntry(given);
  const refusal = refusalOf(entry, shop);
  if (refusal) return refusal;
  const [added] = (await saveEntries(db, shop, [entry], by.person)).added;
  return { factId: added?.id ?? (await twinOf(db, shop, entry)) ?? 0, known: !added };
});

interface Subject {
  fact: StoredFact;
  shop: Shop;
  caller: Caller;
  /** Absent for the command line. */
  by?: Person;
}

function onFact<Args extends unknown[]>(
  change: (tx: Db, on: Subject, ...args: Args) => Promise<Outcome>,
  { removed = false } = {},
) {
  return mutation("decide", async ({ db }, caller, act: FactAct, ...args: Args): Promise<Outcome> => {
    const read = async () => (await db.select().from(facts).where(eq(facts.id, act.factId)))[0];
    const shop = await caller.shop(db, (await read())?.shopId ?? 0, "decide", { lock: true });
    const fact = await read();
    if (fact && !mayDeclare(caller, fact)) throw new Forbidden();
    if (fact?.version !== act.version || (fact.removedAt !== null) !== removed) return { refused: "stale_fact" };
    return change(db, { fact, shop, caller, by: caller.person }, ...args);
  });
}

/** An entry in use that contradicts this one and is just as wide, so that neither could give way to the other. */
async function rivalOf(tx: Db, fact: StoredFact): Promise<StoredFact | undefined> {
  const conflicts = (await readConflicts(tx, [fact]))(fact);
  return conflicts
    .flatMap((conflict) => ("entry" in conflict ? conflict.entry : []))
    .find((other) => other.doubtedAt === null && !other.lapsed && breadthOf(other) === breadthOf(fact));
}

/** Vouches for an entry in this form, and starts its shelf life anew. */
async function vouchFor(tx: Db, { fact, shop, by }: Subject, entry: NewEntry): Promise<Outcome> {
  const refusal = refusalOf(entry, shop);
  if (refusal) return refusal;
  if (!isSameEntry(fact, entry)) {
    await rewriteEntries(tx, shop, [{ before: fact, after: entry }], by);
    return {};
  }
  const rival = await rivalOf(tx, fact);
  if (rival) return { refused: "contradicts", factId: rival.id };
  const inForce = { expiresAt: expiryOf(fact), lapsed: false, doubtedAt: null };
  await tx
    .update(facts)
    .set({ ...inForce, proposedAnswer: null, version: fact.version + 1 })
    .where(eq(facts.id, fact.id));
  await noteChange(tx, [fact], "confirmed", by);
  await checkForClashes(tx, shop, [fact]);
  await redraftQuestions(tx, fact);
  return {};
}

/** Changes any of an entry's parts at once. With nothing changed, it confirms the entry. */
export const correctFact = onFact((tx, on, changes: Partial<NewEntry>) => {
  const entry = tidyEntry({ ...on.fact, ...changes });
  if (!mayDeclare(on.caller, entry)) throw new Forbidden();
  return vouchFor(tx, on, entry);
});

/** An entry answers buyers with no further approval, so a typed correction takes effect only with `confirmFact`. */
export const proposeCorrection = onFact(async (tx, { fact, shop }, answer: string) => {
  const entry = tidyEntry({ ...fact, answer });
  const refusal = refusalOf(entry, shop);
  if (refusal) return refusal;
  await tx
    .update(facts)
    .set({ proposedAnswer: entry.answer, version: fact.version + 1 })
    .where(eq(facts.id, fact.id));
  return {};
});

export const discardCorrection = onFact(async (tx, { fact }) => {
  await tx
    .update(facts)
    .set({ proposedAnswer: null, version: fact.version + 1 })
    .where(eq(facts.id, fact.id));
  return {};
});

/** Vouches for the entry as shown, with its correction if it has one. */
export const confirmFact = onFact((tx, on) =>
  vouchFor(tx, on, tidyEntry({ ...on.fact, answer: on.fact.proposedAnswer ?? on.fact.answer })),
);

export const removeFact = onFact(async (tx, { fact, shop, by }) => {
  await dropFact(tx, shop, fact, by);
  await holdFirstAnswer(tx, shop, fact, by);
  return {};
});

/** Brings a removed entry back as it stood, with its contradictions. The drafts that its removal voided stay void. */
export const restoreFact = onFact(
  async (tx, { fact, shop, by }) => {
    if (!isRestorable(fact)) return { refused: "stale_fact" };
    if (fact.replyId !== null && (await factFromReply(tx, fact.replyId))) return { refused: "remembered" };
    const refusal = refusalOf(fact, shop);
    if (refusal) return refusal;
    const twin = await twinOf(tx, shop, fact);
    if (twin !== undefined) return { refused: "twin", factId: twin };
    await tx
      .update(facts)
      .set({ removedAt: null, version: fact.version + 1 })
      .where(eq(facts.id, fact.id));
    await noteChange(tx, [fact], "restored", by);

    const opponents = (await readConflicts(tx, [fact]))(fact).flatMap((one) => ("entry" in one ? one.entry : []));
    if (opponents.length > 0) await doubtFacts(tx, shop, [fact, ...opponents], { why: "contradicted" });
    else await releaseSettled(tx, shop, [fact]);
    await checkForClashes(tx, shop, [fact]);
    await redraftQuestions(tx, fact);
    return {};
  },
  { removed: true },
);
