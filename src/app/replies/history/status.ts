import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../../../db/database.ts";
import { notDeleted } from "../../../db/queries/replies.ts";
import { type HistoryLoad, historyLoads } from "../../../db/schema/history.ts";
import { replies } from "../../../db/schema/replies.ts";
import { MESSAGE_KINDS } from "../../../domain/marketplace.ts";
import { shopQuery } from "../../access/use-case.ts";
import { defineNotice } from "../../notices/notices.ts";

const summarySchema = z.object({
  reviews: z.int(),
  questions: z.int(),
  answered: z.int(),
  /** The day of the oldest imported item, in the shop's zone. */
  since: z.string().nullable(),
  /** Over all of the shop's reviews that are known, imported or not. */
  rating: z.number().nullable(),
  rated: z.int(),
  unreadable: z.int(),
  refused: z.array(z.enum(MESSAGE_KINDS)),
});
export type HistorySummary = z.output<typeof summarySchema>;

export const HISTORY_LOADED = defineNotice("history_loaded", summarySchema.extend({ shopId: z.int() }));

export async function summaryOf(db: Db, shop: { id: number; timeZone: string }, load?: HistoryLoad) {
  const { imported, kind, state, rating, writtenAt } = replies;
  const [counts] = await db
    .select({
      reviews: sql`count(*) filter (where ${imported} and ${kind} = 'review')`.mapWith(Number),
      questions: sql`count(*) filter (where ${imported} and ${kind} = 'question')`.mapWith(Number),
      answered: sql`count(*) filter (where ${imported} and ${state} = 'answered_elsewhere')`.mapWith(Number),
      since: sql`to_char(min(${writtenAt}) filter (where ${imported}) at time zone ${shop.timeZone}, 'YYYY-MM-DD')`,
      rating: sql`avg(${rating})::float8`,
      rated: sql`count(${rating})`.mapWith(Number),
    })
    .from(replies)
    .where(and(eq(replies.shopId, shop.id), notDeleted));
  return summarySchema.parse({ ...counts, unreadable: load?.unreadable.length ?? 0, refused: load?.refused ?? [] });
}

export type HistoryState = "files_only" | "not_loaded" | "loading" | "loaded" | "no_access" | "failing";

export function historyStateOf(shop: { sealedToken: string | null }, load?: HistoryLoad | null): HistoryState {
  if (!shop.sealedToken) return "files_only";
  if (!load?.loading && !load?.loadedAt) return "not_loaded";
  return load.trouble ?? (load.loading ? "loading" : "loaded");
}

export const historyStatus = shopQuery("see", async ({ db }, _, shop) => {
  const [load] = await db.select().from(historyLoads).where(eq(historyLoads.shopId, shop.id));
  return { state: historyStateOf(shop, load), ...(await summaryOf(db, shop, load)) };
});
