import { and, eq, inArray } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { proposals } from "../../../db/schema/learning.ts";

/** For items whose texts expire. A proposal that waits goes with them, since nobody could check it any more. */
export async function forgetSources(tx: Db, replyIds: number[]): Promise<void> {
  const quoting = inArray(proposals.replyId, replyIds);
  await tx.delete(proposals).where(and(quoting, eq(proposals.state, "waiting")));
  await tx.update(proposals).set({ question: "", replyId: null }).where(quoting);
}
