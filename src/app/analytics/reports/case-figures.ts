// Chats and claims are counted apart from reviews and questions. docs/reports.md defines each figure.

import { and, count, eq, gte, inArray, lt, type SQL, sql } from "drizzle-orm";
import { sumBy } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { caseWithPerson } from "../../../db/queries/case-queue.ts";
import { caseEvents, caseFeeds, cases } from "../../../db/schema/cases.ts";
import { claims } from "../../../db/schema/claims.ts";
import type { CaseKind } from "../../../domain/cases/case.ts";
import { type Effect, outcomeOfEffect } from "../../../domain/claims/claim.ts";
import { countOf, type Span } from "./figures.ts";

/** Whatever happened to a case in the span changed its state then or later, which is what the index has. */
const changedSince = (kind: CaseKind, shopIds: number[], { from }: Span) =>
  and(inArray(cases.shopId, shopIds), gte(cases.stateSince, from), eq(cases.kind, kind));

/** A turn's events share its `writtenAt`. One that was answered before it was read never gets a draft. */
async function chatFigures(db: Db, shopIds: number[], span: Span) {
  const { id, event, state, createdAt, writtenAt } = caseEvents;
  const first = (name: string) => sql`min(${createdAt}) filter (where ${event} = ${name})`;
  const last = (which: SQL) => sql`coalesce(max(${id}) filter (where ${which}), 0)`;
  const turns = db
    .select({
      began: sql`${writtenAt}`.as("began"),
      waitedAt: first("drafted").as("waited_at"),
      answeredAt: first("confirmed").as("answered_at"),
      automatic:
        sql`${last(sql`${event} = 'drafted' and ${state} = 'approved'`)} > ${last(sql`${event} = 'approved'`)}`.as(
          "automatic",
        ),
    })
    .from(caseEvents)
    .where(eq(caseEvents.caseId, cases.id))
    .groupBy(writtenAt)
    .as("turns");
  const answered = sql`${turns.answeredAt} is not null`;
  const moment = (date: Date) => sql`${date.toISOString()}::timestamptz`;
  const [found] = await db
    .select({
      waited: count(),
      answered: countOf(answered),
      automatic: countOf(sql`${answered} and ${turns.automatic}`),
      // A backlog's days of waiting say nothing of how fast the shop answers now.
      medianSeconds: sql<number | null>`percentile_disc(0.5) within group
        (order by greatest(extract(epoch from ${turns.answeredAt} - ${turns.began}), 0)::float8)
        filter (where ${answered} and ${turns.began} >= date_trunc('second', ${caseFeeds.startedAt}))`,
    })
    .from(cases)
    .leftJoin(caseFeeds, and(eq(caseFeeds.shopId, cases.shopId), eq(caseFeeds.kind, cases.kind)))
    .crossJoinLateral(turns)
    .where(
      and(
        changedSince("chat", shopIds, span),
        gte(turns.waitedAt, moment(span.from)),
        lt(turns.waitedAt, moment(span.to)),
      ),
    );
  if (!found) throw new TypeError("A count returned no row");
  return found;
}

async function claimFigures(db: Db, shopIds: number[], span: Span) {
  const rows = await db
    .select({
      state: cases.state,
      effect: sql<Effect | null>`(select action ->> 'effect' from jsonb_array_elements(${claims.actions}) as action
        where action ->> 'id' = ${claims.decision} ->> 'action' limit 1)`,
      count: count(),
    })
    .from(cases)
    .innerJoin(claims, eq(claims.caseId, cases.id))
    .where(and(changedSince("claim", shopIds, span), gte(cases.createdAt, span.from), lt(cases.createdAt, span.to)))
    .groupBy(sql`1, 2`);
  const total = (which: (row: (typeof rows)[number]) => boolean) => sumBy(rows.filter(which), (row) => row.count);
  const decidedAs = (outcome: ReturnType<typeof outcomeOfEffect>) =>
    total(({ state, effect }) => state === "published" && outcomeOfEffect(effect ?? "unknown") === outcome);
  return {
    received: total(() => true),
    decided: total(({ state }) => state === "published"),
    outcomes: { refunded: decidedAs("refunded"), refused: decidedAs("refused"), other: decidedAs("other") },
    elsewhere: total(({ state }) => state === "answered_elsewhere"),
  };
}

/** Each half is undefined when the span has none of its kind, and none waits. */
export async function caseFiguresOf(db: Db, shopIds: number[], span: Span) {
  const [chats, claimed] = [await chatFigures(db, shopIds, span), await claimFigures(db, shopIds, span)];
  const [waiting = { chats: 0, claims: 0 }] = await db
    .select({ chats: countOf(eq(cases.kind, "chat")), claims: countOf(eq(cases.kind, "claim")) })
    .from(cases)
    .where(and(inArray(cases.shopId, shopIds), caseWithPerson));
  return {
    chats: chats.waited + waiting.chats > 0 ? { ...chats, waiting: waiting.chats } : undefined,
    claims: claimed.received + waiting.claims > 0 ? { ...claimed, waiting: waiting.claims } : undefined,
  };
}
export type CaseFigures = Awaited<ReturnType<typeof caseFiguresOf>>;
