import { and, count, desc, eq, isNotNull, isNull } from "drizzle-orm";
import { type Db, NOW } from "../../db/database.ts";
import type { Person } from "../../db/queries/apply-event.ts";
import { redraftQuestions } from "../../db/queries/facts.ts";
import { factHistory, facts, type StoredFact } from "../../db/schema/facts.ts";
import { replies } from "../../db/schema/replies.ts";
import { shops } from "../../db/schema/shops.ts";
import { LONGEST_FACT } from "../../domain/facts/fact.ts";
import { hasNoDataMarker } from "../../domain/gates/no-data.ts";
import type { App } from "../app.ts";
import type { Outcome } from "../inbox/decisions.ts";
import { shopsOf } from "../people/access.ts";
import { authoredBy, expiryOf } from "./remember.ts";

/** A person's act on the version of a fact that their message shows. */
interface FactAct {
  by: Person;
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

const withShop = (db: Db) =>
  db.select({ fact: facts, shop: shops.name }).from(facts).innerJoin(shops, eq(shops.id, facts.shopId));

const listed = ({ fact, shop }: { fact: StoredFact; shop: string }) => ({ ...fact, shop, standing: standingOf(fact) });
export type ListedFact = ReturnType<typeof listed>;

/** One page of the facts that a person may see, newest first. Pages count from 0. */
export async function listFacts(app: App, personId: number, page: number) {
  const visible = and(shopsOf(personId, "decide"), isNull(facts.removedAt));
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
}

/** A fact with its latest changes, newest first. Undefined when the person may not see it. */
export async function factView(app: App, personId: number, factId: number) {
  const [found] = await withShop(app.db).where(and(eq(facts.id, factId), shopsOf(personId, "decide")));
  if (!found) return undefined;
  const history = await app.db
    .select()
    .from(factHistory)
    .where(eq(factHistory.factId, factId))
    .orderBy(desc(factHistory.id))
    .limit(HISTORY_SHOWN);
  return { ...listed(found), history };
}
export type FactView = NonNullable<Awaited<ReturnType<typeof factView>>>;

function onFact(app: App, act: FactAct, change: (tx: Db, fact: StoredFact) => Promise<Outcome>): Promise<Outcome> {
  return app.db.transaction(async (tx) => {
    const [found] = await withShop(tx)
      .where(and(eq(facts.id, act.factId), shopsOf(act.by.id, "decide")))
      .for("no key update", { of: facts });
    if (!found) return { refused: "no_access" };
    if (found.fact.version !== act.version || found.fact.removedAt) return { refused: "stale_fact" };
    return change(tx, found.fact);
  });
}

/** A fact answers buyers with no further approval, so a typed correction takes effect only with `confirmFact`. */
export function proposeCorrection(app: App, act: FactAct, answer: string): Promise<Outcome> {
  return onFact(app, act, async (tx, fact) => {
    if (answer.length < 2 || answer.length > LONGEST_FACT) return { refused: "length", min: 2, max: LONGEST_FACT };
    if (hasNoDataMarker(answer)) return { refused: "marker" };
    await tx
      .update(facts)
      .set({ proposedAnswer: answer, version: fact.version + 1 })
      .where(eq(facts.id, fact.id));
    return {};
  });
}

export function discardCorrection(app: App, act: FactAct): Promise<Outcome> {
  return onFact(app, act, async (tx, fact) => {
    await tx
      .update(facts)
      .set({ proposedAnswer: null, version: fact.version + 1 })
      .where(eq(facts.id, fact.id));
    return {};
  });
}

/** Vouches for the fact as shown, with its correction if it has one, and starts its shelf life anew. */
export function confirmFact(app: App, act: FactAct): Promise<Outcome> {
  return onFact(app, act, async (tx, fact) => {
    const answer = fact.proposedAnswer ?? fact.answer;
    const corrected = answer !== fact.answer;
    const expiresAt = expiryOf({ question: fact.question, answer });
    await tx
      .update(facts)
      .set({ answer, expiresAt, proposedAnswer: null, doubtedAt: null, version: fact.version + 1 })
      .where(eq(facts.id, fact.id));
    const change = corrected ? "corrected" : "confirmed";
    await tx.insert(factHistory).values({ factId: fact.id, change, answer, ...authoredBy(act.by) });
    await redraftQuestions(tx, fact, corrected);
    return {};
  });
}

export function removeFact(app: App, act: FactAct): Promise<Outcome> {
  return onFact(app, act, async (tx, fact) => {
    // The buyer's question outlived its time only to give this fact its sense.
    const expired = await tx.$count(replies, and(eq(replies.id, fact.replyId ?? 0), isNotNull(replies.expiredAt)));
    await tx
      .update(facts)
      .set({ question: expired ? "" : fact.question, removedAt: NOW, proposedAnswer: null, version: fact.version + 1 })
      .where(eq(facts.id, fact.id));
    await tx
      .insert(factHistory)
      .values({ factId: fact.id, change: "removed", answer: fact.answer, ...authoredBy(act.by) });
    await redraftQuestions(tx, fact, true);
    return {};
  });
}
