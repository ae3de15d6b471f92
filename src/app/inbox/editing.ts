import { and, eq, inArray } from "drizzle-orm";
import { type Db, NOW } from "../../db/database.ts";
import { editingNow } from "../../db/queries/editors.ts";
import { editors } from "../../db/schema/inbox.ts";
import { members } from "../../db/schema/people.ts";
import { replies } from "../../db/schema/replies.ts";
import { mutation } from "../access/use-case.ts";

/** The caller holds the reply's lock, so that of two people who begin together one is refused. */
export async function startEditing(tx: Db, personId: number, replyId: number, revision: number): Promise<void> {
  await tx
    .insert(editors)
    .values({ replyId, personId, revision })
    .onConflictDoUpdate({ target: [editors.replyId, editors.personId], set: { revision, since: NOW } });
}

/** Lets colleagues act on these replies at once. */
export const stopEditing = mutation("see", async ({ db }, by, replyIds: number[]) => {
  await db.delete(editors).where(and(eq(editors.personId, by.member.id), inArray(editors.replyId, replyIds)));
});

/** The name of a colleague who is changing this reply's newest revision. */
export async function colleagueEditing(db: Db, personId: number, replyId: number): Promise<string | undefined> {
  const [colleague] = await db
    .select({ name: members.name })
    .from(replies)
    .innerJoin(editors, editingNow(personId))
    .innerJoin(members, eq(members.id, editors.personId))
    .where(eq(replies.id, replyId))
    .limit(1);
  return colleague?.name;
}
