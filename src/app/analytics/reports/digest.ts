import { and, asc, eq, gt, inArray, isNull, or } from "drizzle-orm";
import { sumBy } from "es-toolkit";
import { outages } from "../../../db/schema/reports.ts";
import { feeds } from "../../../db/schema/shops.ts";
import { may } from "../../../domain/people.ts";
import { shopsFor, shopsOf } from "../../access/rights.ts";
import { query } from "../../access/use-case.ts";
import { countQueue } from "../../inbox/queue.ts";
import { budgetOf } from "../../models/spending.ts";
import { isLate } from "../../replies/polling/lateness.ts";
import { caseFiguresOf } from "./case-figures.ts";
import { costOfReplies, figuresOf, type Span } from "./figures.ts";

/** Overlapping spans become one, so that a shop whose two feeds stalled together has one gap. */
function merged(sorted: readonly Span[]): Span[] {
  const spans: Span[] = [];
  for (const { from, to } of sorted) {
    const last = spans.at(-1);
    if (!last || from > last.to) spans.push({ from, to });
    else if (to > last.to) last.to = to;
  }
  return spans;
}

/** What happened in a person's shops in a span, and how things stand now. Undefined when they have no shop. */
export const digestFor = query("see", async (app, { member }, span: Span) => {
  const { db } = app;
  const theirs = await shopsFor(db, member.id, "see");
  if (theirs.length === 0) return undefined;
  const ids = theirs.map(({ id }) => id);
  const [{ total }, queue, polls, gaps] = await Promise.all([
    figuresOf(db, ids, span),
    countQueue(app, shopsOf(member.id, "see")),
    db
      .select({ shopId: feeds.shopId, kind: feeds.kind, readAt: feeds.polledAt, late: isLate })
      .from(feeds)
      .where(inArray(feeds.shopId, ids))
      .orderBy(asc(feeds.id)),
    db
      .select({ shopId: feeds.shopId, from: outages.startedAt, to: outages.endedAt })
      .from(outages)
      .leftJoin(feeds, eq(feeds.id, outages.feedId))
      .where(and(gt(outages.endedAt, span.from), or(isNull(outages.feedId), inArray(feeds.shopId, ids))))
      .orderBy(asc(outages.startedAt)),
  ]);
  const gapsIn = (id: number | null) =>
    merged(gaps.flatMap(({ shopId, from, to }) => (shopId === id && to ? { from, to } : [])));

  const cases = await caseFiguresOf(db, ids, span);

  return {
    span,
    figures: total,
    cases,
    casesWait: Boolean(cases.chats?.waiting || cases.claims?.waiting),
    waiting: sumBy(queue, ({ all }) => all),
    urgent: sumBy(queue, ({ urgent }) => urgent),
    downtime: gapsIn(null),
    shops: theirs.map(({ id, name, pausedBy }) => ({
      name,
      paused: pausedBy !== null,
      feeds: polls.filter(({ shopId }) => shopId === id),
      gaps: gapsIn(id),
    })),
    money: may(member, "manage")
      ? { cost: await costOfReplies(db, member.workspaceId, span), ...(await budgetOf(db, member.workspaceId)) }
      : undefined,
  };
});
export type Digest = NonNullable<Awaited<ReturnType<typeof digestFor>>>;
