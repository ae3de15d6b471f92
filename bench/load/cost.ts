import { meanBy } from "es-toolkit";
import { KNOWN_MODELS } from "../../src/domain/models/catalogue.ts";
import { CHARACTERS_PER_TOKEN } from "../../src/domain/models/cost.ts";
import { referenceDir } from "../../test/support/reference.ts";
import { REVIEWS, WITH_TEXT } from "./reviews.ts";

const CALLS = { "a rating alone": 0, praise: 3, "a complaint": 3 };
const RATINGS = [1, 2, 3, 4, 5].map((rating) => ({ rating }));

/** What the ledger holds after every review has gone through a shop in `auto` mode, each with its own card. */
export function cost({ withInstallation, report }) {
  return withInstallation({}, async (site) => {
    const reviews = [...WITH_TEXT, ...RATINGS];
    await site.openShop(reviews, { products: Number.POSITIVE_INFINITY });
    await site.start("worker");
    await site.drained(reviews.length);
    const rows = await site.sql`
      select case when r.text || r.pros || r.cons = '' then 'a rating alone'
          when r.rating >= 4 and r.classification ->> 'sentiment' = 'positive' then 'praise' else 'a complaint' end as kind,
        count(c.id)::int as calls, count(*) filter (where task = 'rewrite')::int as rewrites,
        coalesce(sum(cost_nanoroubles), 0) / 1e9::float as roubles,
        count(*) filter (where task in ('reply', 'rewrite'))::int as written,
        count(*) filter (where task in ('verify', 'rewrite'))::int as reread,
        coalesce(avg(output_tokens) filter (where task = 'reply'), 0)::float as tokens
      from replies r left join model_calls c on c.reply_id = r.id group by r.id`;

    for (const [kind, allowed] of Object.entries(CALLS)) {
      const counts = rows.filter((row) => row.kind === kind && row.rewrites === 0).map((row) => row.calls);
      const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
      report(
        `Calls for ${kind}: ${fewest} to ${most}, over ${counts.length} with no rewrite`,
        fewest === allowed && most === allowed,
      );
    }
    if (!referenceDir) return report("The cost needs real reviews: set OTKLIK_REFERENCE_DIR");

    const paid = rows.filter((row) => row.kind !== "a rating alone");
    const roubles = meanBy(paid, (row) => row.roubles);
    const rewritten = meanBy(paid, (row) => row.rewrites);
    report(
      `${roubles.toFixed(3)} ₽ a review over ${paid.length}, of which ${(100 * rewritten).toFixed(1)}% were rewritten`,
      roubles <= 0.14,
    );
    for (const kind of ["praise", "a complaint"]) {
      const those = paid.filter((row) => row.kind === kind);
      report(`${meanBy(those, (row) => row.roubles).toFixed(3)} ₽ for ${kind}, over ${those.length}`);
    }

    // The stand-in writes briefly, so the same is priced with replies as long as real sellers' ones.
    const { price } = KNOWN_MODELS.find(({ name }) => name === "aliceai-llm-flash");
    const length = meanBy(
      REVIEWS.filter((row) => row.seller_reply),
      (row) => row.seller_reply.length,
    );
    const wordy = meanBy(paid, ({ roubles, tokens, written, reread }) => {
      const more = Math.max(length / CHARACTERS_PER_TOKEN - tokens, 0) / 1000;
      return roubles + more * (written * price.output + reread * price.input);
    });
    report(`${wordy.toFixed(3)} ₽ if each reply had the ${length.toFixed(0)} characters of a real seller's`);
  });
}
