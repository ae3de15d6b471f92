import { webAddress } from "../../db/schema/web.ts";
import type { App } from "../app.ts";

/** Where links to the pages lead. Undefined if they have never been served. */
export async function pagesAddress({ db, options }: Pick<App, "db" | "options">): Promise<string | undefined> {
  return options.webUrl ?? (await db.select().from(webAddress))[0]?.url;
}
