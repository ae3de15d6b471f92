import { and, eq, isNull, lt, not } from "drizzle-orm";
import { inSeconds } from "../../db/database.ts";
import { queued, queueOrder } from "../../db/queries/queue.ts";
import { currentRevision } from "../../db/queries/replies.ts";
import { previews } from "../../db/schema/inbox.ts";
import { replies, revisions } from "../../db/schema/replies.ts";
import { shops } from "../../db/schema/shops.ts";
import { DAY } from "../../domain/time.ts";
import { shopsOf } from "../access/rights.ts";
import type { Act, Outcome, Person } from "../act.ts";
import type { App } from "../app.ts";
import { withColleague } from "../inbox/queue.ts";

/** As many as a person will really read before one tap. */
const MOST_AT_ONCE = 10;

/** The next drafts that passed every gate and wait only because of their shop's mode. */
export function cleanDrafts({ db }: App, personId: number) {
  return db
    .select({ reply: replies, text: revisions.text, shop: shops.name })
    .from(replies)
    .innerJoin(shops, and(eq(shops.id, replies.shopId), shopsOf(personId, "decide")))
    .innerJoin(revisions, currentRevision)
    .where(and(queued("clean"), isNull(replies.correctedText), not(withColleague(db, personId))))
    .orderBy(...queueOrder)
    .limit(MOST_AT_ONCE);
}
export type CleanDraft = Awaited<ReturnType<typeof cleanDrafts>>[number];

/** Records exactly what a person was shown, and returns the id for its buttons. */
export async function savePreview({ db }: App, personId: number, shown: readonly CleanDraft[]): Promise<number> {
  await db.delete(previews).where(lt(previews.createdAt, inSeconds(-DAY)));
  const drafts = shown.map(({ reply }) => ({ replyId: reply.id, revision: reply.revision }));
  const [saved] = await db.insert(previews).values({ personId, drafts }).returning({ id: previews.id });
  if (!saved) throw new TypeError("The insert returned no row");
  return saved.id;
}

/** Decides on each previewed revision as a tap on its card would, so one that has changed meanwhile is left alone. */
export async function decidePreview(
  app: App,
  by: Person,
  previewId: number,
  decide: (app: App, act: Act) => Promise<Outcome>,
): Promise<{ done: number; left: number } | undefined> {
  const [preview] = await app.db
    .select()
    .from(previews)
    .where(and(eq(previews.id, previewId), eq(previews.personId, by.id)));
  if (!preview) return undefined;
  let done = 0;
  for (const draft of preview.drafts) if (!(await decide(app, { ...draft, by })).refused) done++;
  return { done, left: preview.drafts.length - done };
}
