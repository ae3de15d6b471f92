import { eq } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { members } from "../../db/schema/people.ts";
import { type NoticeKind, notify } from "./notices.ts";

/** Owes every admin this message, once for each `key`. */
export async function notifyAdmins<Content>(db: Db, kind: NoticeKind<Content>, content: NoInfer<Content>, key: string) {
  const admins = await db.select({ id: members.id }).from(members).where(eq(members.admin, true));
  const ids = admins.map(({ id }) => id);
  await notify(db, ids, kind, content, key);
}
