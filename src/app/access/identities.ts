import { eq } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { type Member, members, telegramAccounts } from "../../db/schema/people.ts";

/** How a front end knows somebody before they are one of our people. */
export interface Identity {
  telegramId: number;
}

export async function personIdOf(db: Db, { telegramId }: Identity): Promise<number | undefined> {
  const [account] = await db.select().from(telegramAccounts).where(eq(telegramAccounts.userId, telegramId));
  return account?.personId;
}

/** Undefined for a person who does not use Telegram. */
export async function telegramIdOf(db: Db, personId: number): Promise<number | undefined> {
  const [account] = await db.select().from(telegramAccounts).where(eq(telegramAccounts.personId, personId));
  return account?.userId;
}

/** Returns the new person's id. `tx` must be a transaction. */
export async function addPerson(
  tx: Db,
  person: Pick<Member, "name" | "workspaceId" | "role" | "shopIds"> & Partial<Pick<Member, "admin">>,
  identity?: Identity,
): Promise<number> {
  const [added] = await tx.insert(members).values(person).returning({ id: members.id });
  if (!added) throw new TypeError("The insert returned no row");
  if (identity) await tx.insert(telegramAccounts).values({ userId: identity.telegramId, personId: added.id });
  return added.id;
}
