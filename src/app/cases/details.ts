// What a person reads beside a chat or a claim: the thread, the order's other cases and the history.

import { and, asc, desc, eq, ne, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { type CaseInContext, counterpartOf, messagesOf } from "../../db/queries/cases.ts";
import { caseEvents, caseRevisions } from "../../db/schema/cases.ts";
import { members } from "../../db/schema/people.ts";
import { shops } from "../../db/schema/shops.ts";
import { threadMessages, threads } from "../../db/schema/threads.ts";
import type { Download } from "../../marketplaces/cases.ts";
import { MarketplaceError } from "../../marketplaces/marketplace.ts";
import { memberMay } from "../access/rights.ts";
import { procedure, query } from "../access/use-case.ts";
import { claimOf } from "../claims/store-claims.ts";
import { ownCase } from "../inbox/case-decisions.ts";
import { usedEntries } from "../knowledge/facts/used-entries.ts";
import { connect } from "../shops/connect.ts";

const MESSAGES_SHOWN = 200;
const EVENTS_SHOWN = 100;

function historyOf(db: Db, caseId: number) {
  const { event, personName, decision, createdAt } = caseEvents;
  const itsRevision = and(
    eq(caseRevisions.caseId, caseId),
    eq(caseRevisions.number, caseEvents.revision),
    sql`${event} in ('drafted', 'edited')`,
  );
  return db
    .select({ event, personName, decision, createdAt, text: caseRevisions.text, model: caseRevisions.model })
    .from(caseEvents)
    .leftJoin(caseRevisions, itsRevision)
    .where(and(eq(caseEvents.caseId, caseId), ne(event, "drafting_started")))
    .orderBy(desc(caseEvents.id))
    .limit(EVENTS_SHOWN);
}

/** For a case that the caller is already known to have the right to see. */
export async function detailsOf(db: Db, { entry, revision, product }: CaseInContext) {
  const counterpart = await counterpartOf(db, entry);
  const chatId = entry.kind === "chat" ? entry.id : counterpart?.id;
  const messages = chatId === undefined ? [] : await messagesOf(db, chatId);
  const shown = messages.filter(({ expired }) => !expired).slice(-MESSAGES_SHOWN);
  const [thread] = chatId === undefined ? [] : await db.select().from(threads).where(eq(threads.caseId, chatId));
  return {
    card: product?.card ?? "",
    basis: revision?.basis ?? {},
    counterpart,
    /** The chat itself, or the chat of a claim's order. */
    thread: thread && {
      ...{
        caseId: thread.caseId,
        type: thread.type,
        order: thread.order,
        omitted: messages.length - shown.length,
      },
      messages: shown.map(({ id, author, ours, text, sentAt, attachments }) => ({
        ...{ id, author, ours, text, sentAt },
        attachments: attachments.map(({ kind }) => kind),
      })),
    },
    history: (await historyOf(db, entry.id)).reverse(),
  };
}
export type CaseDetails = Awaited<ReturnType<typeof detailsOf>>;

/** The names of those who may decide a shop's claims. */
async function decidersOf(db: Db, shopId: number): Promise<string[]> {
  const people = await db
    .select({ name: members.name })
    .from(members)
    .innerJoin(shops, and(eq(shops.id, shopId), memberMay("refund")))
    .orderBy(asc(members.id));
  return people.map(({ name }) => name);
}

export const caseDetails = query("decide", async ({ db }, by, caseId: number) => {
  const found = await ownCase(db, by, caseId);
  const details = await detailsOf(db, found);
  const deciders = found.entry.kind === "claim" ? await decidersOf(db, found.shop.id) : [];
  return { ...details, used: await usedEntries(db, details.basis), deciders };
});

/** `messageId` is absent for a claim's own attachment. */
export interface AttachmentPlace {
  caseId: number;
  messageId?: number;
  index: number;
}

/** Fetches it from the marketplace each time, so that no buyer's photo is kept. Throws a `MarketplaceError`. */
export const openAttachment = procedure(
  "decide",
  async (app, by, { caseId, messageId, index }: AttachmentPlace): Promise<Download> => {
    const { entry, shop } = await ownCase(app.db, by, caseId);
    const [holder] =
      entry.kind === "claim"
        ? [await claimOf(app.db, caseId)]
        : await app.db
            .select()
            .from(threadMessages)
            .where(and(eq(threadMessages.caseId, caseId), eq(threadMessages.id, messageId ?? 0)));
    const attachment = holder?.attachments[index];
    if (!attachment) return { missing: "gone" };
    return connect(app, shop)[`${entry.kind}s`]().download(attachment);
  },
);

/** Why `openAttachment` threw, if the cause is the marketplace. */
export function attachmentFailure(error: unknown) {
  if (!(error instanceof MarketplaceError)) return undefined;
  return error.needsOwner ? "no_access" : "unavailable";
}
