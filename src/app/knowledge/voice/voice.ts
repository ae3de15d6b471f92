import { and, desc, eq, gt, sql } from "drizzle-orm";
import { type Db, inSeconds } from "../../../db/database.ts";
import { prepared } from "../../../db/prepared.ts";
import { currentRevision, productOfReply } from "../../../db/queries/replies.ts";
import { replies, revisions } from "../../../db/schema/replies.ts";
import { products, type Shop } from "../../../db/schema/shops.ts";
import { RISK } from "../../../domain/replies/risk.ts";
import { DAY } from "../../../domain/time.ts";
import { asExample } from "../../../domain/voice/examples.ts";
import { type Branded, brandVoice, type Voice, voiceIn } from "../../../domain/voice/voice.ts";
import { shopQuery } from "../../access/use-case.ts";

const EXAMPLE_DAYS = 60;
/** Enough to leave a few of each kind once the unusable ones are dropped. */
const EXAMPLES_READ = 20;

const writtenByPeople = prepared((db) =>
  db
    .select({ text: revisions.text, rating: replies.rating, buyerName: replies.buyerName, brand: products.brand })
    .from(revisions)
    .innerJoin(replies, currentRevision)
    .leftJoin(products, productOfReply)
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

/**
 * `voiceIn`, with the replies to reviews that the shop's people lately wrote and approved and no gate flagged. A brand
 * with a voice of its own shares none with the others, since they may name it.
 */
export async function voiceOf(db: Db, shop: Shop, product?: Branded | null): Promise<Voice> {
  const voice = voiceIn(shop, product);
  const own = brandVoice(voice, product?.brand);
  const written = await writtenByPeople(db, { shopId: shop.id });
  const examples = written.flatMap(({ text, rating, buyerName, brand }) => {
    if (brandVoice(voice, brand ?? "") !== own) return [];
    const example = asExample(text ?? "", buyerName, voice);
    return example ? [{ text: example, rating }] : [];
  });
  return { ...voice, examples };
}

export const shopVoice = shopQuery("manage", ({ db }, _, shop) => voiceOf(db, shop));
