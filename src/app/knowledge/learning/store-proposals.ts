import { and, eq, inArray, isNull, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { proposals, type StoredProposal } from "../../../db/schema/learning.ts";
import { replies } from "../../../db/schema/replies.ts";
import { type Placed, settle } from "../../../domain/learning/merge.ts";
import type { Catalogue, Proposal } from "../../../domain/learning/proposal.ts";
import { knownIn } from "./known.ts";

/**
 * Stores what is new in these proposals, and returns those that were added. The caller holds the shop's lock, under which
 * people decide on them too.
 */
export async function storeProposals(
  tx: Db,
  { shopId, origin }: Pick<StoredProposal, "shopId" | "origin">,
  found: readonly Proposal[],
  catalogue: Catalogue,
): Promise<StoredProposal[]> {
  if (found.length === 0) return [];
  const quoted = found.map(({ replyId }) => replyId);
  // A buyer's words may have expired while a model read them. The lock keeps them from doing so until this commits.
  const kept = await tx
    .select({ id: replies.id })
    .from(replies)
    .where(and(inArray(replies.id, quoted), isNull(replies.expiredAt)))
    .for("share");
  const earlier = new Map(
    (await tx.select().from(proposals).where(eq(proposals.shopId, shopId))).map((row) => [row.id, row]),
  );
  const added: StoredProposal[] = [];

  async function write(values: Partial<Placed>, id?: number) {
    const [row] = await (id === undefined
      ? tx
          .insert(proposals)
          .values({ ...(values as Placed), shopId, origin })
          .returning()
      : tx
          .update(proposals)
          .set({ ...values, version: sql`${proposals.version} + 1` })
          .where(eq(proposals.id, id))
          .returning());
    if (row) earlier.set(row.id, row);
    if (row && id === undefined) added.push(row);
  }

  for (const proposal of found.filter(({ replyId }) => kept.some(({ id }) => id === replyId))) {
    const { add, change } = settle(proposal, [...earlier.values()], await knownIn(tx, shopId, proposal), catalogue);
    if (change) await write(change.to, change.id);
    if (add) await write(add);
  }
  return added;
}
