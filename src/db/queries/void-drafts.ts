// What becomes of an unsent draft when something that it rests on is taken back. The caller holds the shop's lock.
import { and, desc, eq, inArray, lt, or, type SQL, sql } from "drizzle-orm";
import { chunk } from "es-toolkit";
import { buyerWords, isBareRating } from "../../domain/replies/buyer-message.ts";
import { flag } from "../../domain/replies/draft.ts";
import { DRAFT_WAITS } from "../../domain/replies/lifecycle.ts";
import { type Flag, MODE_REASONS } from "../../domain/replies/reasons.ts";
import { signedAgain, unsigned } from "../../domain/voice/signature.ts";
import { stopWordsIn } from "../../domain/voice/stop-words.ts";
import { voiceIn } from "../../domain/voice/voice.ts";
import type { Db } from "../database.ts";
import { isAmong } from "../prepared.ts";
import { auditEvents, type Reply, type Revision, replies, revisions } from "../schema/replies.ts";
import type { Shop } from "../schema/shops.ts";
import { applyEvent, type NewRevision, type Person, reissued } from "./apply-event.ts";
import { applyToAll } from "./apply-to-all.ts";
import { checkBasis, readStanding, signatureOf, stopWordsDigest } from "./basis.ts";
import { currentRevision } from "./replies.ts";

const DRAFTS_AT_ONCE = 500;

interface Unsent {
  reply: Reply;
  draft: Revision;
}

export interface Voided {
  /** Sent back to be written again. */
  redrafted: number;
  /** Were approved, and now wait for a person. */
  recalled: number;
}

/** The flags of a draft that waits for these reasons too. It no longer waits only because of a mode. */
export function withReasons({ flags }: Pick<Revision, "flags">, reasons: Flag[]): Flag[] {
  const isRepeated = ({ kind, quote }: Flag) => reasons.some((other) => other.kind === kind && other.quote === quote);
  return [...reasons, ...flags.filter((found) => !MODE_REASONS.includes(found.kind) && !isRepeated(found))];
}

/** The words that a person typed, signed as their product's replies are now, with a warning of what has changed. */
async function personsText(tx: Db, shop: Shop, { reply, draft }: Unsent, reworded: boolean): Promise<NewRevision> {
  const [typed = draft] = reworded
    ? await tx
        .select()
        .from(revisions)
        .where(and(eq(revisions.replyId, reply.id), eq(revisions.source, "person"), lt(revisions.number, draft.number)))
        .orderBy(desc(revisions.number))
        .limit(1)
    : [];
  const { kept, withdrawn, voice } = await checkBasis(tx, shop, { reply, draft: typed });
  const reasons = [
    ...(reworded ? [flag("redrafted")] : []),
    ...(withdrawn.some((part) => part !== "signature") ? [flag("outdated")] : []),
    ...(withdrawn.includes("signature") ? [flag("signature_changed")] : []),
  ];
  const revision = { ...reissued(typed, withReasons(typed, reasons)), basis: kept };
  if (!withdrawn.includes("signature")) return revision;
  const text = signedAgain(typed.text ?? "", typed.basis.signature, voice);
  return { ...revision, text, basis: { ...kept, signature: signatureOf(text, voice) } };
}

/** The stop words that were added after this draft was checked, and that a person has yet to see in it. */
async function newStopWords(tx: Db, shop: Shop, { reply, draft }: Unsent): Promise<Flag[]> {
  const voice = voiceIn(shop);
  if (draft.text === null || draft.source === "person" || draft.basis.stopWords === stopWordsDigest(voice)) return [];
  const text = unsigned(draft.text, voice);
  const isShown = ({ quote }: Flag) => draft.flags.some((other) => other.kind === "stop_word" && other.quote === quote);
  const inReply = stopWordsIn([text], voice.stopWords).filter((found) => !isShown(found));
  const inMessage = stopWordsIn([buyerWords(reply)], voice.stopWords).filter((found) => !isShown(found));
  if (inReply.length > 0 || inMessage.length === 0) return inReply;
  // A stop word in the buyer's message asks only that a person decide, and a tap is that decision.
  const { replyId, revision, event } = auditEvents;
  const tapped = and(eq(replyId, reply.id), eq(revision, draft.number), eq(event, "approved"));
  return reply.state === "approved" && (await tx.$count(auditEvents, tapped)) > 0 ? [] : inMessage;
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
      const stopWords = await newStopWords(tx, shop, { reply, draft });
      if (stopWords.length === 0) continue;
      // Redrafting a template costs nothing, and also checks whether a person has approved its wording.
      if (draft.source === "template" && isBareRating(reply)) toRedraft.push(reply);
      else {
        const basis = { ...draft.basis, stopWords: stopWordsDigest(voiceIn(shop)) };
        await hold(reply, { ...reissued(draft, withReasons(draft, stopWords)), basis });
      }
    } else if (draft.fromPerson) {
      // A model may have put what was withdrawn into its rewording, so the person's own words come back in its place.
      const reworded = draft.source !== "person" && withdrawn.some((part) => part !== "signature");
      await hold(reply, await personsText(tx, shop, { reply, draft }, reworded));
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

/** `voidIfWithdrawn` for a shop's waiting drafts. `among` narrows them: a condition on `replies` and `revisions`. */
export async function voidDrafts(tx: Db, shop: Shop, among?: SQL, by?: Person): Promise<Voided> {
  const waits = and(eq(replies.shopId, shop.id), isAmong(replies.state, DRAFT_WAITS));
  const found = await tx
    .select({ id: replies.id })
    .from(replies)
    .innerJoin(revisions, currentRevision)
    .where(and(waits, among))
    .orderBy(replies.id);
  const voided = { redrafted: 0, recalled: 0 };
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
