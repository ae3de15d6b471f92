import { and, desc, eq, gt, sql } from "drizzle-orm";
import { type Db, inSeconds } from "../../../db/database.ts";
import { prepared } from "../../../db/prepared.ts";
import { currentRevision } from "../../../db/queries/replies.ts";
import { replies, revisions } from "../../../db/schema/replies.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { RISK } from "../../../domain/replies/risk.ts";
import { DAY } from "../../../domain/time.ts";
import { asExample } from "../../../domain/voice/examples.ts";
import { type Voice, voiceIn } from "../../../domain/voice/voice.ts";
import { shopQuery } from "../../access/use-case.ts";

const EXAMPLE_DAYS = 60;
/** Enough to leave a few of each kind once the unusable ones are dropped. */
const EXAMPLES_READ = 20;

const writtenByPeople = prepared((db) =>
  db
    .select({ text: revisions.text, rating: replies.rating, buyerName: replies.buyerName })
    .from(revisions)
    .innerJoin(replies, currentRevision)
    .where(
      and(
        // Literals, not parameters, so that every plan can use the partial index. True of every typed reply.
        sql`${replies.risk} = ${sql.raw(`${RISK.flagged}`)} and ${replies.revision} > 1`,
        gt(replies.approvedAt, inSeconds(-EXAMPLE_DAYS * DAY)),
        sql`${revisions.source} = 'person' and ${revisions.flags} = '[]'`,
        eq(replies.shopId, sql.placeholder("shopId")),
        eq(replies.kind, "review"),
        eq(replies.approvedRevision, revisions.number),
      ),
    )
    .orderBy(desc(replies.approvedAt))
    .limit(EXAMPLES_READ),
);

/** A shop's settings, with the replies to reviews that its people lately wrote and approved and no gate flagged. */
export async function voiceOf(db: Db, shop: Shop): Promise<Voice> {
  const voice = voiceIn(shop);
  const written = await writtenByPeople(db, { shopId: shop.id });
  const examples = written.flatMap(({ text, rating, buyerName }) => {
    const example = asExample(text ?? "", buyerName, voice);
    return example ? [{ text: example, rating }] : [];
  });
  return { ...voice, examples };
}

export const shopVoice = shopQuery("manage", ({ db }, _, shop) => voiceOf(db, shop));
