import { isDeepStrictEqual } from "node:util";
import { and, eq, isNull, lte, not } from "drizzle-orm";
import { uniqWith } from "es-toolkit";
import { NOW } from "../../db/database.ts";
import { isAmong, prepared } from "../../db/prepared.ts";
import { applyCaseEvent, postponeCase } from "../../db/queries/apply-case-event.ts";
import { checkBasis } from "../../db/queries/basis.ts";
import { type CaseInContext, changeCase, findCase } from "../../db/queries/cases.ts";
import { restingOf } from "../../db/queries/void-chats.ts";
import { type Case, caseFeeds, cases } from "../../db/schema/cases.ts";
import { shops } from "../../db/schema/shops.ts";
import { unanswered } from "../../domain/chats/thread.ts";
import { flag } from "../../domain/replies/draft.ts";
import { BEING_DRAFTED, isOneOf } from "../../domain/replies/lifecycle.ts";
import { MarketplaceError } from "../../marketplaces/marketplace.ts";
import type { App } from "../app.ts";
import { waitAfterFault } from "../replies/drafting/waits.ts";
import { alertOnCards, refreshCards } from "../replies/polling/product-cards.ts";
import { connect } from "../shops/connect.ts";
import type { Work } from "../work.ts";
import { hasAutomaticLeft } from "./automatic.ts";
import {
  failedRewrite,
  forDispute,
  hasFreshCard,
  inPlaceOfDraft,
  keepText,
  rewrite,
  type Written,
  writeDraft,
} from "./compose-chat.ts";
import { type Conversation, conversationOf, followThread } from "./follow-thread.ts";
import { chatPast } from "./past.ts";
import { lookAtThread } from "./read-threads.ts";
import { voidIfOvertaken } from "./sending.ts";
import { burstPause } from "./store-threads.ts";

const dueChats = prepared((db) =>
  db
    .select({ id: cases.id })
    .from(cases)
    .innerJoin(shops, and(eq(shops.id, cases.shopId), isNull(shops.deletedBy)))
    .innerJoin(
      caseFeeds,
      and(eq(caseFeeds.shopId, cases.shopId), eq(caseFeeds.kind, cases.kind), not(caseFeeds.partial)),
    )
    .where(and(lte(cases.dueAt, NOW), isAmong(cases.state, BEING_DRAFTED))),
);

export function chatDraftingWork(app: App): Work {
  return {
    queue: "chat_draft",
    concurrency: 8,
    everySeconds: 1,
    due: () => dueChats(app.db),
    run: (id) => draftChat(app, id),
  };
}

async function draftChat(app: App, caseId: number): Promise<void> {
  const { db } = app;
  const isDue = (await db.$count(cases, and(eq(cases.id, caseId), lte(cases.dueAt, NOW)))) > 0;
  const found = isDue ? await findCase(db, caseId) : undefined;
  if (!found || !isOneOf(found.entry.state, BEING_DRAFTED)) return;
  const entry = found.entry.state === "received" ? await begin(app, found) : found.entry;
  if (!entry) return;
  const talk = await conversationOf(db, caseId);

  const context = { ...found, entry };
  try {
    const written = await write(app, context, talk);
    if (written.waitSeconds === undefined) await store(app, context, written);
    else await postponeCase(db, entry, written.waitSeconds);
  } catch (error) {
    if (app.stopping.aborted) return;
    app.log.error({ caseId, err: error }, "drafting a chat failed");
    // Whatever the fault, the chat must neither spin in the queue nor stay out of a person's sight.
    const rewritten = entry.instruction !== null && found.revision;
    const wait = rewritten ? undefined : waitAfterFault(app, entry);
    if (wait !== undefined) return postponeCase(db, entry, wait);
    const revision = rewritten
      ? failedRewrite(rewritten)
      : inPlaceOfDraft((await chatPast(db, context)).unsentText, [flag("check_failed")], talk.readUpTo);
    await store(app, context, { revision, classification: entry.classification });
  }
}

/** Undefined when the thread has changed meanwhile, or needs no answer any more. */
async function begin(app: App, { entry, shop }: CaseInContext): Promise<Case | undefined> {
  const { thread, messages } = await conversationOf(app.db, entry.id);
  // The thread was read in the midst of a burst, whose end the next poll would bring only after the draft.
  if (+thread.readAt - +(messages.at(-1)?.sentAt ?? 0) < burstPause(app) * 1000) {
    await lookAtThread(app, shop, entry.id).catch((err) =>
      app.log.warn({ caseId: entry.id, err }, "a thread was not read again"),
    );
  }
  return changeCase(app.db, entry.id, async (tx, now) => {
    if (now.entry.version !== entry.version) return undefined;
    const talk = await conversationOf(tx, entry.id);
    const waits = !talk.thread.closed && unanswered(talk.messages, talk.thread.settledUpTo).length > 0;
    if (waits) return applyCaseEvent(tx, entry, { type: "drafting_started" });
    await followThread(tx, now, talk, "message_arrived");
    return undefined;
  });
}

async function write(app: App, found: CaseInContext, talk: Conversation): Promise<Written> {
  const { entry, revision } = found;
  if (entry.instruction !== null && revision) return rewrite(app, found, talk, revision);
  const { unsentText } = await chatPast(app.db, found);
  if (talk.thread.type === "dispute") return forDispute(app, found, talk, unsentText);
  if (unsentText) return keepText(app, found, talk, unsentText);
  return writeDraft(app, await withCard(app, found), talk);
}

/** The card is read afresh, as for a question. If that fails, the stored one serves. */
async function withCard(app: App, found: CaseInContext): Promise<CaseInContext> {
  const { entry, shop } = found;
  if (entry.productId === null || hasFreshCard(found)) return found;
  try {
    await refreshCards(app, connect(app, shop), shop, [entry.productId], 0);
  } catch (error) {
    if (!(error instanceof MarketplaceError)) throw error;
    app.log.warn({ caseId: entry.id, err: error }, "could not fetch a chat's product card");
    await alertOnCards(app.db, shop.id, error);
  }
  return { ...found, product: (await findCase(app.db, entry.id))?.product ?? null };
}

async function store(app: App, { entry }: CaseInContext, { revision, classification, automatic }: Written) {
  const stored = await changeCase(app.db, entry.id, async (tx, now) => {
    if (now.entry.version !== entry.version) return undefined;
    const isNew = entry.instruction === null && !revision.fromPerson;
    // What it rests on was taken back while the model wrote. The chat stays due, and is drafted again.
    if (isNew && (await checkBasis(tx, now.shop, restingOf(entry, revision))).withdrawn.length > 0) return undefined;

    const [past, { thread }] = [await chatPast(tx, now), await conversationOf(tx, entry.id)];
    const added = [
      ...(isNew && past.voided && past.touched && revision.text !== null ? [flag("redrafted")] : []),
      ...(entry.maybeSent ? [flag("unconfirmed")] : []),
    ];
    const flags = uniqWith([...revision.flags, ...added], isDeepStrictEqual);
    const goesOut = automatic && flags.length === 0 && !past.touched && hasAutomaticLeft(now.shop, thread);
    if (!goesOut && flags.length === 0) flags.push(flag("chat"));
    const next = goesOut ? "approved" : "awaiting_approval";
    const details = { revision: { ...revision, flags }, set: { classification } };
    await applyCaseEvent(tx, entry, { type: "drafted", next }, details);
    // A stop word may have been added meanwhile, or a fact taken back from under a person's text.
    const drafted = await findCase(tx, entry.id);
    if (drafted) await voidIfOvertaken(tx, drafted);
    return { state: next, reasons: flags.map(({ kind }) => kind) };
  });
  if (!stored) return app.wake("chat_draft", entry.id);
  app.log.info({ caseId: entry.id, ...stored }, "drafted a chat's reply");
  if (stored.state === "approved") app.wake("case_send", entry.id);
}
