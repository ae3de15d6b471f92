import type { Db } from "../../db/database.ts";
import type { ReplyInContext } from "../../db/queries/replies.ts";
import { findReply } from "../../db/queries/replies.ts";
import { Forbidden } from "./actor.ts";
import type { Caller } from "./caller.ts";

/** A reply in a shop where the caller decides. Throws `Forbidden`. */
export async function ownReply(db: Db, by: Caller, replyId: number): Promise<ReplyInContext> {
  const found = await findReply(db, replyId);
  if (!found) throw new Forbidden();
  await by.shop(db, found.shop.id, "decide");
  return found;
}
