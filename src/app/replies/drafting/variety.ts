import { and, type Column, desc, eq, isNotNull, ne, type SQL, sql } from "drizzle-orm";
import { compact, uniq } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { isAmong, prepared } from "../../../db/prepared.ts";
import { type Reply, type Revision, replies, revisions } from "../../../db/schema/replies.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { withoutText } from "../../../domain/knowledge/placed.ts";
import { openingOf, RECENT_REPLIES, repeatsAny } from "../../../domain/replies/variety.ts";
import { unsigned } from "../../../domain/voice/signature.ts";
import type { Voice } from "../../../domain/voice/voice.ts";

const MOST_READ = 8;
const MOST_OPENINGS = 5;

/** The same question rightly gets the same answer, so only replies to reviews are compared. */
const isReview = isAmong(replies.kind, ["review"]);

function latest(which: SQL, order: Column, since: Column) {
  const statement = prepared((db) => {
    // Limit before joining: a plan cached while the shop was small would otherwise join all of its replies.
    const newest = db
      .select({
        id: replies.id,
        revision: replies.revision,
        since: sql`${since}`.mapWith(replies.stateSince).as("since"),
      })
      .from(replies)
      .where(and(eq(replies.shopId, sql.placeholder("shopId")), ne(replies.id, sql.placeholder("id")), isReview, which))
      .orderBy(desc(order))
      .limit(MOST_READ)
      .as("newest");
    return db
      .select({ text: sql<string>`coalesce(${revisions.text}, '')`, basis: revisions.basis, since: newest.since })
      .from(newest)
      .innerJoin(revisions, and(eq(revisions.replyId, newest.id), eq(revisions.number, newest.revision)))
      .orderBy(desc(newest.since));
  });
  return (db: Db, { id, shopId }: Reply) => statement(db, { id, shopId });
}

const latestApproved = latest(isNotNull(replies.approvedAt), replies.approvedAt, replies.approvedAt);
const latestHeld = latest(isAmong(replies.state, ["awaiting_approval"]), replies.id, replies.stateSince);

/** An action or a signature is the same wherever it stands, so replies are compared without them. */
function ownWordsOf({ text, basis }: Pick<Revision, "text" | "basis">, voice: Voice): string {
  return (basis.placed ?? []).reduce(withoutText, unsigned(text ?? "", voice));
}

/** The replies that this one could be published next to. Outside `auto` mode they include drafts awaiting approval. */
export async function recentReplies(db: Db, shop: Shop, reply: Reply, voice: Voice) {
  if (reply.kind === "question") return {};
  const lists = await Promise.all([latestApproved(db, reply), shop.mode === "auto" ? [] : latestHeld(db, reply)]);
  // Only those from before this round of drafting, so that a retry sends the same prompt and does not pay again.
  const earlier = lists.flat().filter(({ since }) => since < reply.stateSince);
  const openings = earlier.map((row) => openingOf(ownWordsOf(row, voice)));
  return {
    recent: lists.flatMap((rows) => rows.slice(0, RECENT_REPLIES).map((row) => ownWordsOf(row, voice))),
    openings: uniq(compact(openings)).slice(0, MOST_OPENINGS),
  };
}

/** Drafts written side by side have not seen each other, so they are compared once more, under the shop's lock. */
export async function repeatsLatest(tx: Db, reply: Reply, draft: Pick<Revision, "text" | "basis">, voice: Voice) {
  if (reply.kind === "question") return false;
  const before = (await latestApproved(tx, reply)).slice(0, RECENT_REPLIES);
  return repeatsAny(
    ownWordsOf(draft, voice),
    before.map((row) => ownWordsOf(row, voice)),
  );
}
