// A model's reading of a claim, for the person who decides it. The claim is in the inbox before this and without it.

import { isDeepStrictEqual } from "node:util";
import { and, eq, isNull, lte } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import { compact } from "es-toolkit";
import { type Db, inSeconds, NOW } from "../../db/database.ts";
import { prepared } from "../../db/prepared.ts";
import { applyCaseEvent } from "../../db/queries/apply-case-event.ts";
import { type CaseInContext, changeCase, counterpartOf, findCase, messagesOf } from "../../db/queries/cases.ts";
import { cases } from "../../db/schema/cases.ts";
import { claims, type StoredClaim } from "../../db/schema/claims.ts";
import { shops } from "../../db/schema/shops.ts";
import { chatMessage } from "../../domain/chats/context.ts";
import { UNDECIDED } from "../../domain/claims/lifecycle.ts";
import { claimSummaryPrompt } from "../../domain/prompts/claim.ts";
import type { BuyerMessage } from "../../domain/replies/buyer-message.ts";
import type { Classification } from "../../domain/replies/classification.ts";
import { IN_FLIGHT, isOneOf } from "../../domain/replies/lifecycle.ts";
import { isUrgent, RISK } from "../../domain/replies/risk.ts";
import { secondsSince } from "../../domain/time.ts";
import { voiceIn } from "../../domain/voice/voice.ts";
import type { App } from "../app.ts";
import { caseRoute } from "../chats/chat-sources.ts";
import { Composer } from "../replies/drafting/compose.ts";
import { waitAfterFault } from "../replies/drafting/waits.ts";
import type { Work } from "../work.ts";
import { claimOf } from "./store-claims.ts";

/** Any event makes a send begin its read again, so a summary waits this long at a time for a decision to go out. */
const SEND_WAIT_SECONDS = 30;
const isBeingSent = ({ entry }: CaseInContext) => isOneOf(entry.state, ["approved", ...IN_FLIGHT]);

const dueClaims = prepared((db) =>
  db
    .select({ id: claims.caseId })
    .from(claims)
    .innerJoin(cases, eq(cases.id, claims.caseId))
    .innerJoin(shops, and(eq(shops.id, cases.shopId), isNull(shops.deletedBy)))
    .where(lte(claims.summaryDueAt, NOW)),
);

export function claimSummaryWork(app: App): Work {
  return {
    queue: "claim_summary",
    concurrency: 4,
    everySeconds: 2,
    due: () => dueClaims(app.db),
    run: (id) => sumUpClaim(app, id),
  };
}

interface Reading {
  summary: string | null;
  suggestedComment: string | null;
  classification: Classification | null;
  urgent: boolean;
  /** A later try may give more. */
  unfinished: boolean;
}

const NOTHING = { summary: null, suggestedComment: null, classification: null, urgent: false, unfinished: false };

async function sumUpClaim(app: App, caseId: number): Promise<void> {
  const { db } = app;
  const [claim] = await db
    .select()
    .from(claims)
    .where(and(eq(claims.caseId, caseId), lte(claims.summaryDueAt, NOW)));
  const found = claim && (await findCase(db, caseId));
  if (!found) return;

  let reading: Reading = NOTHING;
  try {
    if (!found.entry.expiredAt) reading = await read(app, found, claim);
  } catch (error) {
    if (app.stopping.aborted) return;
    app.log.error({ caseId, err: error }, "summing up a claim failed");
    reading = { ...NOTHING, unfinished: true };
  }
  await changeCase(db, caseId, async (tx, now) => {
    // Newer terms are due a summary of their own.
    if ((await claimOf(tx, caseId)).fingerprint !== claim.fingerprint) return;
    await store(app, tx, now, claim, now.entry.expiredAt ? NOTHING : reading);
  });
}

async function messageOf(db: Db, { entry, shop, product }: CaseInContext, claim: StoredClaim): Promise<BuyerMessage> {
  const chat = await counterpartOf(db, entry);
  const message = chatMessage({
    marketplace: shop.marketplace,
    product: entry.product || (product?.title ?? ""),
    card: product?.card ?? "",
    order: [],
    turn: [{ text: compact([claim.reason, entry.text]).join("\n"), attachments: claim.attachments }],
    others: chat ? await messagesOf(db, chat.id) : [],
  });
  return { ...message, chat: { ...message.chat, claim: true } };
}

async function read(app: App, found: CaseInContext, claim: StoredClaim): Promise<Reading> {
  const message = await messageOf(app.db, found, claim);
  if (message.text === "" && message.chat?.earlier.length === 0) return NOTHING;
  const route = await caseRoute(app, found);
  // The seller's actions and return wording promise something, so the writer is given neither.
  const voice = { ...voiceIn(found.shop, found.product), returnWording: "" };
  const composer = new Composer(message, { route, voice });
  const bounds = isOneOf(found.entry.state, UNDECIDED) ? claim.actions.flatMap(({ comment }) => comment ?? []) : [];
  const { text, flags, classification, outage } = await (bounds.length > 0 ? composer.draft(0) : composer.assess());
  const summed = await route(claimSummaryPrompt(message));

  const fits = text !== null && bounds.every(({ min, max }) => text.length >= min && text.length <= max);
  return {
    summary: summed.ok ? summed.answer : null,
    suggestedComment: fits && flags.length === 0 ? text : null,
    classification,
    urgent: isUrgent(flags),
    unfinished: outage || (!summed.ok && summed.cause === "outage"),
  };
}

async function store(app: App, tx: Db, now: CaseInContext, before: StoredClaim, reading: Reading): Promise<void> {
  const { entry, revision } = now;
  const update = (set: PgUpdateSetSource<typeof claims>) =>
    tx.update(claims).set(set).where(eq(claims.caseId, entry.id));
  const { summary, suggestedComment, urgent } = reading;
  const classification = reading.classification ?? entry.classification;
  const risk = urgent ? RISK.urgent : entry.risk;
  const isNews =
    (summary !== null && summary !== before.summary) ||
    (suggestedComment !== null && suggestedComment !== before.suggestedComment) ||
    risk !== entry.risk ||
    !isDeepStrictEqual(classification, entry.classification);
  if (isNews && isBeingSent(now)) return void (await update({ summaryDueAt: inSeconds(SEND_WAIT_SECONDS) }));

  // No tries are counted, so each wait is about as long as all those before it.
  const stateSince = revision?.createdAt ?? entry.createdAt;
  const tries = Math.ceil(Math.log2(Math.max(secondsSince(stateSince), 1)));
  const wait = reading.unfinished ? waitAfterFault(app, { stateSince, tries }) : undefined;
  await update({
    summary: summary ?? undefined,
    suggestedComment: suggestedComment ?? undefined,
    summaryDueAt: wait === undefined ? null : inSeconds(wait),
  });
  if (isNews) await applyCaseEvent(tx, entry, { type: "summed_up" }, { set: { classification, risk } });
}
