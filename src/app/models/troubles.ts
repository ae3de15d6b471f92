import { eq } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../../db/database.ts";
import { members } from "../../db/schema/people.ts";
import { LASTING } from "../../domain/models/calls.ts";
import { defineNotice, notify } from "../inbox/notices.ts";

const troubleSchema = z.object({
  model: z.string(),
  cause: z.enum([...LASTING, "breaker", "vanished", "foreign", "retiring"]),
  /** The day of a retirement. */
  on: z.string().optional(),
});
export type Trouble = z.infer<typeof troubleSchema>;

export const MODEL_TROUBLE = defineNotice("model_trouble", troubleSchema);

/** Tells every admin of a routed model's trouble: once an `occasion`, which is by default the day. */
export async function tellAdmins(db: Db, trouble: Trouble, occasion = new Date().toISOString().slice(0, 10)) {
  const admins = await db.select({ id: members.id }).from(members).where(eq(members.admin, true));
  const ids = admins.map(({ id }) => id);
  await notify(db, ids, MODEL_TROUBLE, trouble, `${trouble.model} ${trouble.cause} ${occasion}`);
}
