// What becomes of an unsent draft when something that it rests on is taken back. The caller holds the shop's lock.
import { and, desc, eq, inArray, lt, or, type SQL, sql } from "drizzle-orm";
import { chunk } from "es-toolkit";
import { buyerWords, isBareRating } from "../../domain/replies/buyer-message.ts";
import { DRAFT_WAITS } from "../../domain/replies/lifecycle.ts";
import { voiceIn } from "../../domain/voice/voice.ts";
import type { Db } from "../database.ts";
import { isAmong } from "../prepared.ts";
import { auditEvents, type Reply, type Revision, replies, revisions } from "../schema/replies.ts";
import type { Shop } from "../schema/shops.ts";
import { applyEvent, type NewRevision, type Person } from "./apply-event.ts";
import { applyToAll } from "./apply-to-all.ts";
import { readStanding } from "./basis.ts";
import { isReworded, newStopWords, personsText, type Voided, withStopWords } from "./held-again.ts";
import { currentRevision } from "./replies.ts";
import { voidChats } from "./void-chats.ts";

const DRAFTS_AT_ONCE = 500;

interface Unsent {
  reply: Reply;
  draft: Revision;
}

async function typedBefore(tx: Db, { reply, draft }: Unsent): Promise<Revision> {
  const [typed = draft] = await tx
    .select()
    .from(revisions)
    .where(and(eq(revisions.replyId, reply.id), eq(revisions.source, "person"), lt(revisions.number, draft.number)))
    .orderBy(desc(revisions.number))
    .limit(1);
  return typed;
}

async function isTapped(tx: Db, { reply, draft }: Unsent): Promise<boolean> {
  const { replyId, revision, event } = auditEvents;
  const tapped = and(eq(replyId, reply.id), eq(revision, draft.number), eq(event, "approved"));
  return reply.state === "approved" && (await tx.$count(auditEvents, tapped)) > 0;
}

async function voidAmong(tx: Db, shop: Shop, unsent: readonly Unsent[], by?: Person) {
  const compare = await readStanding(tx, shop, unsent);
  const toRedraft: Reply[] = [];
  const held: Reply[] = [];
  const hold = async (reply: Reply, revision: NewRevision) => {
    await applyEvent(tx, reply, { type: "held" }, { by, revision });
    held.push(reply);
  };

  for (const { reply, draft } of unsent) {
    const { withdrawn } = compare({ reply, draft });
    if (withdrawn.length === 0) {
      const stopWords = await newStopWords(voiceIn(shop), draft, buyerWords(reply), () =>
        isTapped(tx, { reply, draft }),
      );
      if (stopWords.length === 0) continue;
      // Redrafting a template costs nothing, and also checks whether a person has approved its wording.
      if (draft.source === "template" && isBareRating(reply)) toRedraft.push(reply);
      else await hold(reply, withStopWords(voiceIn(shop), draft, stopWords));
    } else if (draft.fromPerson) {
      const reworded = isReworded(draft, withdrawn);
      const typed = reworded ? await typedBefore(tx, { reply, draft }) : draft;
      await hold(reply, await personsText(tx, shop, reply, typed, reworded));
    } else toRedraft.push(reply);
  }
  // By version, since the publisher's reply may have been replaced after it was read.
  const unchanged = toRedraft.map(({ id, version }) => and(eq(replies.id, id), eq(replies.version, version)));
  if (toRedraft.length > 0) await applyToAll(tx, or(...unchanged), "basis_withdrawn", by);
  return { redrafted: toRedraft.length, held };
}

/** Voids one draft if anything that it rests on was taken back. True when it did, and the draft must not be sent. */
export async function voidIfWithdrawn(tx: Db, shop: Shop, reply: Reply, draft: Revision): Promise<boolean> {
  const { redrafted, held } = await voidAmong(tx, shop, [{ reply, draft }]);
  return redrafted + held.length > 0;
}

/** The condition on `revisions` for those that rest on any of these facts. */
export function restsOnFacts(ids: readonly number[]): SQL {
  return sql`exists (select from jsonb_array_elements(${revisions.basis} -> 'facts') as fact
    where (fact ->> 'id')::bigint = any(${`{${ids.join()}}`}::text::bigint[]))`;
}

/** `voidIfWithdrawn` for a shop's waiting drafts and chats. `among`, on `replies` and `revisions`, narrows the first. */
export async function voidDrafts(tx: Db, shop: Shop, among?: SQL, by?: Person): Promise<Voided> {
  const waits = and(eq(replies.shopId, shop.id), isAmong(replies.state, DRAFT_WAITS));
  const found = await tx
    .select({ id: replies.id })
    .from(replies)
    .innerJoin(revisions, currentRevision)
    .where(and(waits, among))
    .orderBy(replies.id);
  const voided = await voidChats(tx, shop, by);
  for (const part of chunk(found, DRAFTS_AT_ONCE)) {
    const ids = part.map(({ id }) => id);
    const unsent = await tx
      .select({ reply: replies, draft: revisions })
      .from(replies)
      .innerJoin(revisions, currentRevision)
      .where(and(inArray(replies.id, ids), waits))
      .orderBy(replies.id)
      .for("no key update", { of: replies });
    const { redrafted, held } = await voidAmong(tx, shop, unsent, by);
    voided.redrafted += redrafted;
    voided.recalled += held.filter(({ state }) => state === "approved").length;
  }
  return voided;
}
