import { z } from "zod";
import type { Db } from "../../db/database.ts";
import { LASTING } from "../../domain/models/calls.ts";
import { today } from "../../domain/time.ts";
import { defineNotice } from "../notices/notices.ts";
import { notifyAdmins } from "../notices/notify-admins.ts";

const troubleSchema = z.object({
  model: z.string(),
  cause: z.enum([...LASTING, "breaker", "vanished", "foreign", "retiring"]),
  /** The day of a retirement. */
  on: z.string().optional(),
});
export type Trouble = z.infer<typeof troubleSchema>;

export const MODEL_TROUBLE = defineNotice("model_trouble", troubleSchema);

/** Tells every admin of a routed model's trouble: once an `occasion`, which is by default the day. */
export async function tellAdmins(db: Db, trouble: Trouble, occasion = today()) {
  await notifyAdmins(db, MODEL_TROUBLE, trouble, `${trouble.model} ${trouble.cause} ${occasion}`);
}
