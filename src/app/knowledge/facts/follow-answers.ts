// Keeps facts and the answers that gave or used them in step. The caller holds the shop's lock.
import { and, eq, inArray, isNull, or, type SQL } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { isAmong } from "../../../db/prepared.ts";
import { applyEvent, type Person, reissued } from "../../../db/queries/apply-event.ts";
import { withReasons } from "../../../db/queries/held-again.ts";
import { currentRevision } from "../../../db/queries/replies.ts";
import { facts, type StoredFact } from "../../../db/schema/facts.ts";
import { attempts, type Reply, replies, revisions } from "../../../db/schema/replies.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { forAnyBuyer, isRepeatedIn } from "../../../domain/facts/fact.ts";
import type { FactVersion } from "../../../domain/replies/basis.ts";
import { flag } from "../../../domain/replies/draft.ts";
import { DRAFT_WAITS } from "../../../domain/replies/lifecycle.ts";
import { isSameWording } from "../../../domain/replies/quotes.ts";
import { unsigned } from "../../../domain/voice/signature.ts";
import { voiceIn } from "../../../domain/voice/voice.ts";
import { doubtFacts, dropFact } from "./withdraw.ts";

const asAnswer = (text: string, reply: Reply, shop: Shop) => forAnyBuyer(unsigned(text, voiceIn(shop)), reply);

const says = (fact: StoredFact, answer: string, reply: Reply) => isSameWording(forAnyBuyer(fact.answer, reply), answer);

/** What the texts that were sent in reply cited. */
async function citedBy(db: Db, reply: Reply): Promise<FactVersion[]> {
  const sent = await db
    .select({ basis: revisions.basis })
    .from(attempts)
    .innerJoin(revisions, and(eq(revisions.replyId, attempts.replyId), eq(revisions.number, attempts.revision)))
    .where(and(eq(attempts.replyId, reply.id), isAmong(attempts.outcome, ["accepted", "unknown"])));
  return sent.flatMap(({ basis }) => basis.facts ?? []).filter(({ cited }) => cited);
}

/** A correction of one reply says nothing against an action or a recommendation that it carried. */
const isEvidence = isAmong(facts.kind, ["fact", "advice"]);

/** The fact that was remembered from this reply, and those that meet any of the `others` conditions. */
function ownFactAnd(db: Db, reply: Reply, ...others: (SQL | undefined)[]): Promise<StoredFact[]> {
  return db
    .select()
    .from(facts)
    .where(and(or(eq(facts.replyId, reply.id), ...others), isNull(facts.removedAt), isEvidence));
}

/**
 * The facts that a new text for this reply puts in question: the one that was remembered from it and, once it is
 * published, those that it cited and that have not been corrected since.
 */
export async function factsBehind(db: Db, reply: Reply): Promise<StoredFact[]> {
  const published = reply.state === "published" || reply.correctedText !== null;
  if (!published) return reply.kind === "question" ? ownFactAnd(db, reply) : [];
  const cited = await citedBy(db, reply);
  return ownFactAnd(
    db,
    reply,
    ...cited.map(({ id, version }) => and(eq(facts.id, id), eq(facts.answerVersion, version))),
  );
}

/** A person has approved this text. An answer that was wrong for this buyer must not go on being given to others. */
export async function answerApproved(tx: Db, shop: Shop, reply: Reply, text: string): Promise<void> {
  const answer = asAnswer(text, reply, shop);
  const replaced = (await factsBehind(tx, reply)).filter(
    (fact) => !says(fact, answer, reply) && !(fact.kind === "advice" && isRepeatedIn(answer, fact)),
  );
  // The text is proposed as a fact's new answer only if it answers a question and replaces exactly one fact.
  const fits = reply.kind === "question" && replaced.length === 1;
  await doubtFacts(tx, shop, replaced, { proposedAnswer: fits ? answer : null });
}

/** A person has undone or skipped this text, so no fact may go on saying it. */
export async function answerTakenBack(tx: Db, shop: Shop, reply: Reply, text: string, by: Person): Promise<void> {
  const answer = asAnswer(text, reply, shop);
  if (reply.correctedText === null) {
    // A fact that the seller has corrected since no longer says what the answer did.
    const own = (await factsBehind(tx, reply)).filter((fact) => fact.answerVersion === 1 || says(fact, answer, reply));
    for (const fact of own) await dropFact(tx, shop, fact, by);
    return;
  }
  // The correction may have been offered as a fact's new answer, or even saved as one.
  const citedIds = (await citedBy(tx, reply)).map(({ id }) => id);
  const related = await ownFactAnd(tx, reply, inArray(facts.id, citedIds));
  const taken = related.filter((fact) => fact.proposedAnswer === answer || says(fact, answer, reply));
  await doubtFacts(tx, shop, taken, { proposedAnswer: null });
}

/** A fact was corrected or removed while the answer that it came from is still unsent, so that needs another tap. */
export async function holdFirstAnswer(tx: Db, shop: Shop, fact: StoredFact, by?: Person): Promise<void> {
  const [unsent] = await tx
    .select({ reply: replies, draft: revisions })
    .from(replies)
    .innerJoin(revisions, currentRevision)
    .where(and(eq(replies.id, fact.replyId ?? 0), isAmong(replies.state, DRAFT_WAITS)))
    .for("no key update", { of: replies });
  if (!unsent) return;
  const { reply, draft } = unsent;
  if (!says(fact, asAnswer(draft.text ?? "", reply, shop), reply)) return;
  const revision = reissued(draft, withReasons(draft, [flag("outdated")]));
  await applyEvent(tx, reply, { type: "held" }, { by, revision });
}
