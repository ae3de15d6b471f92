import { and, eq, gt, lt } from "drizzle-orm";
import type { Backend } from "../../app/app.ts";
import { unwrap } from "../../app/unwrap.ts";
import { inSeconds } from "../../db/database.ts";
import { searchScreens } from "../../db/schema/telegram.ts";
import type { SearchRequest } from "../../domain/search/request.ts";
import { DAY } from "../../domain/time.ts";

const KEPT_SINCE = inSeconds(-7 * DAY);

export type SavedSearch = Pick<typeof searchScreens.$inferSelect, "id" | "request" | "cursors">;

export async function saveSearch(app: Backend, personId: number, request: SearchRequest, cursors: string[]) {
  const { db } = unwrap(app);
  await db.delete(searchScreens).where(lt(searchScreens.createdAt, KEPT_SINCE));
  const [saved] = await db.insert(searchScreens).values({ personId, request, cursors }).returning();
  if (!saved) throw new TypeError("The insert returned no row");
  return saved.id;
}

/** Undefined for one that is too old, or somebody else's. */
export async function findSearch(app: Backend, personId: number, id: number): Promise<SavedSearch | undefined> {
  const [saved] = await unwrap(app)
    .db.select()
    .from(searchScreens)
    .where(
      and(eq(searchScreens.id, id), eq(searchScreens.personId, personId), gt(searchScreens.createdAt, KEPT_SINCE)),
    );
  return saved;
}

export async function changeSearch(app: Backend, { id, request, cursors }: SavedSearch): Promise<void> {
  await unwrap(app).db.update(searchScreens).set({ request, cursors }).where(eq(searchScreens.id, id));
}
