import { z } from "zod";
import type { Db } from "../../../db/database.ts";
import { today } from "../../../domain/time.ts";
import { defineNotice } from "../../notices/notices.ts";
import { notifyAdmins } from "../../notices/notify-admins.ts";

const troubleSchema = z.discriminatedUnion("trouble", [
  z.object({ trouble: z.literal("disk_low"), megabytes: z.int() }),
  z.object({ trouble: z.literal("disk_full") }),
  z.object({ trouble: z.literal("clock_set_back"), minutes: z.int() }),
  z.object({ trouble: z.literal("backup_failed"), why: z.string() }),
]);

export const SERVER_TROUBLE = defineNotice("server_trouble", troubleSchema, { urgent: true });

/** Tells every admin, once a day for each kind of trouble. */
export function tellOfServer(db: Db, content: z.infer<typeof troubleSchema>): Promise<void> {
  return notifyAdmins(db, SERVER_TROUBLE, content, `${content.trouble} ${today()}`);
}
