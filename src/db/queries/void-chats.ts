// As `void-drafts.ts`, for chats. The caller holds the shop's lock.
import { and, desc, eq, lt } from "drizzle-orm";
import { DRAFT_WAITS } from "../../domain/replies/lifecycle.ts";
import { voiceIn } from "../../domain/voice/voice.ts";
import type { Db } from "../database.ts";
import { isAmong } from "../prepared.ts";
import { type Case, type CaseRevision, caseEvents, caseRevisions, cases } from "../schema/cases.ts";
import type { Shop } from "../schema/shops.ts";
import { applyCaseEvent } from "./apply-case-event.ts";
import type { Person } from "./apply-event.ts";
import { type Resting, readStanding } from "./basis.ts";
import { currentCaseRevision } from "./cases.ts";
import { isReworded, newStopWords, personsText, type Voided, withStopWords } from "./held-again.ts";

interface Unsent {
  entry: Case;
  draft: CaseRevision;
}

export const restingOf = ({ productId }: Case, draft: Resting["draft"]): Resting => ({
  reply: { productId, rating: null },
  draft,
});

/** Whether a person's tap, and not the shop's limit for automatic answers, approved the current revision. */
export async function isTapped(db: Db, { id, state, revision }: Case): Promise<boolean> {
  const tap = and(eq(caseEvents.caseId, id), eq(caseEvents.revision, revision), eq(caseEvents.event, "approved"));
  return state === "approved" && (await db.$count(caseEvents, tap)) > 0;
}

async function typedBefore(tx: Db, draft: CaseRevision): Promise<CaseRevision> {
  const { caseId, source, number } = caseRevisions;
  const [typed = draft] = await tx
    .select()
    .from(caseRevisions)
    .where(and(eq(caseId, draft.caseId), eq(source, "person"), lt(number, draft.number)))
    .orderBy(desc(number))
    .limit(1);
  // The warnings are about the thread as it is now.
  return { ...typed, flags: draft.flags };
}

async function voidAmong(tx: Db, shop: Shop, unsent: readonly Unsent[], by?: Person) {
  const compare = await readStanding(
    tx,
    shop,
    unsent.map(({ entry, draft }) => restingOf(entry, draft)),
  );
  const voided = { redrafted: 0, recalled: 0, held: 0 };
  for (const { entry, draft } of unsent) {
    const { withdrawn } = compare(restingOf(entry, draft));
    if (withdrawn.length > 0 && !draft.fromPerson) {
      if (await applyCaseEvent(tx, entry, { type: "basis_withdrawn" }, { by })) voided.redrafted += 1;
      continue;
    }
    const stopWords = await newStopWords(voiceIn(shop), draft, entry.text, () => isTapped(tx, entry));
    if (withdrawn.length + stopWords.length === 0) continue;
    const reworded = isReworded(draft, withdrawn);
    const typed = reworded ? await typedBefore(tx, draft) : draft;
    const held =
      withdrawn.length > 0
        ? await personsText(tx, shop, restingOf(entry, typed).reply, typed, reworded)
        : withStopWords(voiceIn(shop), draft, stopWords);
    await applyCaseEvent(tx, entry, { type: "held" }, { by, revision: { ...held, readUpTo: draft.readUpTo } });
    voided.held += 1;
    if (entry.state === "approved") voided.recalled += 1;
  }
  return voided;
}

/** Voids a chat's waiting draft if anything that it rests on was taken back. True when it did. */
export async function voidChatIfWithdrawn(tx: Db, shop: Shop, entry: Case, draft: CaseRevision): Promise<boolean> {
  const { redrafted, held } = await voidAmong(tx, shop, [{ entry, draft }]);
  return redrafted + held > 0;
}

/** The same for all of a shop's chats. Few wait at once, so each one's basis is compared. */
export async function voidChats(tx: Db, shop: Shop, by?: Person): Promise<Voided> {
  const unsent = await tx
    .select({ entry: cases, draft: caseRevisions })
    .from(cases)
    .innerJoin(caseRevisions, currentCaseRevision)
    .where(and(eq(cases.shopId, shop.id), eq(cases.kind, "chat"), isAmong(cases.state, DRAFT_WAITS)))
    .orderBy(cases.id);
  const { redrafted, recalled } = await voidAmong(tx, shop, unsent, by);
  return { redrafted, recalled };
}
