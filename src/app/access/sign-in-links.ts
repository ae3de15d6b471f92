import { and, eq, gt } from "drizzle-orm";
import { type Db, inSeconds, NOW } from "../../db/database.ts";
import { signInLinks, webAddress } from "../../db/schema/web.ts";
import { digestOf, newCredential } from "./credentials.ts";
import { pagesAddress } from "./pages-address.ts";
import { mutation, query } from "./use-case.ts";

export const LINK_MINUTES = 30;

export async function noteWebAddress(db: Db, url: string): Promise<void> {
  await db.insert(webAddress).values({ url }).onConflictDoUpdate({ target: webAddress.only, set: { url } });
}

/**
 * A one-use link, which ends the person's earlier one. Undefined when the pages have no known address. The code is in the
 * fragment, which neither a link's preview nor a proxy's log is sent.
 */
export const createSignInLink = mutation("see", async ({ db, options }, by, localUrl?: string) => {
  const url = options.webUrl ?? localUrl ?? (await pagesAddress({ db, options }));
  if (url === undefined) return undefined;
  const code = newCredential();
  const link = { codeHash: digestOf(code), expiresAt: inSeconds(LINK_MINUTES * 60) };
  await db
    .insert(signInLinks)
    .values({ personId: by.member.id, ...link })
    .onConflictDoUpdate({ target: signInLinks.personId, set: link });
  return `${url}/sign-in#${code}`;
});

/** Uses a link up, and gives its person's id. Of two uses at once, one gets it. */
export async function spendSignInLink(db: Db, code: string): Promise<number | undefined> {
  const [link] = await db
    .delete(signInLinks)
    .where(and(eq(signInLinks.codeHash, digestOf(code)), gt(signInLinks.expiresAt, NOW)))
    .returning();
  return link?.personId;
}

/** The address at which other people can open the pages, if there is one. */
export const publicAddress = query("see", ({ options }) => options.webUrl);
