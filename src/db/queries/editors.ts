import { and, eq, gt, ne } from "drizzle-orm";
import { inSeconds } from "../database.ts";
import { editors } from "../schema/inbox.ts";
import { replies } from "../schema/replies.ts";

/** How long a person who has begun an edit is taken to be at it. */
export const EDITING_SECONDS = 15 * 60;

/** The condition on `editors` for those at work on the newest revision of the joined `replies` row, but for one person. */
export function editingNow(except?: number) {
  return and(
    eq(editors.replyId, replies.id),
    eq(editors.revision, replies.revision),
    gt(editors.since, inSeconds(-EDITING_SECONDS)),
    except === undefined ? undefined : ne(editors.personId, except),
  );
}
