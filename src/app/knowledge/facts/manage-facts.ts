import { and, count, desc, eq, isNull } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import type { Person } from "../../../db/queries/apply-event.ts";
import { factHistory, facts, type StoredFact } from "../../../db/schema/facts.ts";
import { replies } from "../../../db/schema/replies.ts";
import { type Shop, shops } from "../../../db/schema/shops.ts";
import { forAnyBuyer, LONGEST_FACT } from "../../../domain/facts/fact.ts";
import { hasNoDataMarker } from "../../../domain/gates/no-data.ts";
import { Forbidden } from "../../access/actor.ts";
import { mutation, query } from "../../access/use-case.ts";
import type { Outcome } from "../../act.ts";
import { holdFirstAnswer } from "./follow-answers.ts";
import { redraftQuestions } from "./redraft-questions.ts";
import { expiryOf, factFromReply } from "./remember.ts";
import { dropFact, noteChange, voidDraftsOn } from "./withdraw.ts";

/** A person's act on the version of a fact that they were shown. */
interface FactAct {
  factId: number;
  version: number;
}

export const FACTS_PER_PAGE = 8;
const HISTORY_SHOWN = 5;

type FactStanding = "in_use" | "expired" | "doubted" | "removed";

function standingOf({ removedAt, doubtedAt, expiresAt }: StoredFact): FactStanding {
  if (removedAt) return "removed";
  if (doubtedAt) return "doubted";
  return expiresAt && expiresAt <= new Date() ? "expired" : "in_use";
}

/** An answer makes no sense without its question, which a removed fact loses once the buyer's words have expired. */
const isRestorable = ({ removedAt, question }: StoredFact) => removedAt !== null && question !== "";

const withShop = (db: Db) =>
  db
    .select({ fact: facts, shop: shops.name, product: replies.product, buyerName: replies.buyerName })
    .from(facts)
    .innerJoin(shops, eq(shops.id, facts.shopId))
    .leftJoin(replies, eq(replies.id, facts.replyId));

/** With its answers as drafts get them. */
function listed({ fact, shop, product, buyerName }: Awaited<ReturnType<typeof withShop>>[number]) {
  const asked = { text: fact.question, product: product ?? "", buyerName: buyerName ?? "" };
  return {
    ...fact,
    answer: forAnyBuyer(fact.answer, asked),
    proposedAnswer: fact.proposedAnswer && forAnyBuyer(fact.proposedAnswer, asked),
    shop,
    standing: standingOf(fact),
    restorable: isRestorable(fact),
  };
}
export type ListedFact = ReturnType<typeof listed>;

/** One page of the facts that a person may see, newest first. Pages count from 0. */
export const listFacts = query("decide", async (app, by, page: number) => {
  const visible = and(by.shops("decide"), isNull(facts.removedAt));
  const [counted] = await app.db
    .select({ total: count() })
    .from(facts)
    .innerJoin(shops, eq(shops.id, facts.shopId))
    .where(visible);
  const rows = await withShop(app.db)
    .where(visible)
    .orderBy(desc(facts.id))
    .limit(FACTS_PER_PAGE)
    .offset(page * FACTS_PER_PAGE);
  return { total: counted?.total ?? 0, facts: rows.map(listed) };
});

/** A fact with its latest changes, newest first.  */
export const factView = query("decide", async (app, by, factId: number) => {
  const [found] = await withShop(app.db).where(and(eq(facts.id, factId), by.shops("decide")));
  if (!found) throw new Forbidden();
  const history = await app.db
    .select()
    .from(factHistory)
    .where(eq(factHistory.factId, factId))
    .orderBy(desc(factHistory.id))
    .limit(HISTORY_SHOWN);
  return { ...listed(found), history };
});
export type FactView = Awaited<ReturnType<typeof factView>>;

type Change<Args extends unknown[]> = (
  tx: Db,
  on: { fact: StoredFact; shop: Shop; by: Person },
  ...args: Args
) => Promise<Outcome>;

function onFact<Args extends unknown[]>(change: Change<Args>, { removed = false } = {}) {
  return mutation("decide", async ({ db }, by, act: FactAct, ...args: Args): Promise<Outcome> => {
    const read = async () => (await db.select().from(facts).where(eq(facts.id, act.factId)))[0];
    const shop = await by.shop(db, (await read())?.shopId ?? 0, "decide", { lock: true });
    const fact = await read();
    if (fact?.version !== act.version || (fact.removedAt !== null) !== removed) return { refused: "stale_fact" };
    return change(db, { fact, shop, by: by.member }, ...args);
  });
}

/** A fact answers buyers with no further approval, so a typed correction takes effect only with `confirmFact`. */
export const proposeCorrection = onFact(async (tx, { fact }, answer: string) => {
  if (answer.length < 2 || answer.length > LONGEST_FACT) return { refused: "length", min: 2, max: LONGEST_FACT };
  if (hasNoDataMarker(answer)) return { refused: "marker" };
  await tx
    .update(facts)
    .set({ proposedAnswer: answer, version: fact.version + 1 })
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

/** Vouches for the fact as shown, with its correction if it has one, and starts its shelf life anew. */
export const confirmFact = onFact(async (tx, { fact, shop, by }) => {
  const answer = fact.proposedAnswer ?? fact.answer;
  const corrected = answer !== fact.answer;
  const inForce = { expiresAt: expiryOf({ ...fact, answer }), lapsed: false, doubtedAt: null };
  const versions = { version: fact.version + 1, answerVersion: fact.answerVersion + Number(corrected) };
  await tx
    .update(facts)
    .set({ answer, proposedAnswer: null, conflicts: corrected ? [] : undefined, ...inForce, ...versions })
    .where(eq(facts.id, fact.id));
  await noteChange(tx, [fact], corrected ? "corrected" : "confirmed", by);
  if (corrected) {
    await voidDraftsOn(tx, shop, [fact], by);
    await holdFirstAnswer(tx, shop, fact, by);
  }
  await redraftQuestions(tx, fact);
  return {};
});

export const removeFact = onFact(async (tx, { fact, shop, by }) => {
  await dropFact(tx, shop, fact, by);
  await holdFirstAnswer(tx, shop, fact, by);
  return {};
});

/** Brings a removed fact back as it stood. The drafts that its removal voided stay void. */
export const restoreFact = onFact(
  async (tx, { fact, by }) => {
    if (!isRestorable(fact)) return { refused: "stale_fact" };
    if (fact.replyId !== null && (await factFromReply(tx, fact.replyId))) return { refused: "remembered" };
    await tx
      .update(facts)
      .set({ removedAt: null, version: fact.version + 1 })
      .where(eq(facts.id, fact.id));
    await noteChange(tx, [fact], "restored", by);
    await redraftQuestions(tx, fact);
    return {};
  },
  { removed: true },
);
