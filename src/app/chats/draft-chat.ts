import { and, eq, isNull, lte, not } from "drizzle-orm";
import { NOW } from "../../db/database.ts";
import { isAmong, prepared } from "../../db/prepared.ts";
import { applyCaseEvent, withoutText } from "../../db/queries/apply-case-event.ts";
import { changeCase, findCase } from "../../db/queries/cases.ts";
import { caseFeeds, cases } from "../../db/schema/cases.ts";
import { shops } from "../../db/schema/shops.ts";
import { flag } from "../../domain/replies/draft.ts";
import { BEING_DRAFTED, isOneOf } from "../../domain/replies/lifecycle.ts";
import type { App } from "../app.ts";
import type { Work } from "../work.ts";
import { conversationOf } from "./follow-thread.ts";
import { lookAtThread } from "./read-threads.ts";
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
  const { thread, messages, readUpTo } = await conversationOf(db, caseId);

  // The thread was read in the midst of a burst, whose end the next poll would bring only after the draft.
  const midBurst = +thread.readAt - +(messages.at(-1)?.sentAt ?? 0) < burstPause(app) * 1000;
  if (found.entry.state === "received" && midBurst) {
    await lookAtThread(app, found.shop, caseId).catch((err) =>
      app.log.warn({ caseId, err }, "a thread was not read again"),
    );
  }
  // A new message has changed the version, and then none of this applies.
  await changeCase(db, caseId, async (tx) => {
    const entry =
      found.entry.state === "received"
        ? await applyCaseEvent(tx, found.entry, { type: "drafting_started" })
        : found.entry;
    const revision = withoutText([flag(thread.type === "dispute" ? "dispute" : "no_model")], readUpTo);
    if (entry) await applyCaseEvent(tx, entry, { type: "drafted", next: "awaiting_approval" }, { revision });
  });
}
