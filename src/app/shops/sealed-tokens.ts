import { and, desc, eq, isNotNull, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { setups } from "../../db/schema/setups.ts";
import { shops } from "../../db/schema/shops.ts";
import type { Vault } from "../vault.ts";

/** Every table that keeps a value from `Vault.seal`. */
const HOLDERS = [
  { table: shops, owner: shops.name },
  { table: setups, owner: sql<string>`'a shop being connected in the bot'` },
];

async function sealedTokens(db: Db) {
  const found = [];
  for (const { table, owner } of HOLDERS) {
    const rows = await db
      .select({ id: table.id, owner, sealed: table.sealedToken })
      .from(table)
      .where(isNotNull(table.sealedToken))
      .orderBy(table.id);
    for (const { sealed, ...row } of rows) if (sealed) found.push({ ...row, table, sealed });
  }
  return found;
}

/** Whose tokens none of the vault's keys opens. */
export async function lockedTokens(db: Db, vault: Vault): Promise<string[]> {
  return (await sealedTokens(db)).filter(({ sealed }) => !vault.opens(sealed)).map(({ owner }) => owner);
}

const TOKENS_TRIED = 20;

/** False when there are shops and the vault opens none of the newest ones' tokens, so that it can serve nobody. */
export async function keyFits(db: Db, vault: Vault): Promise<boolean> {
  const tried = await db
    .select({ sealed: shops.sealedToken })
    .from(shops)
    .where(isNotNull(shops.sealedToken))
    .orderBy(desc(shops.id))
    .limit(TOKENS_TRIED);
  return tried.length === 0 || tried.some(({ sealed }) => sealed && vault.opens(sealed));
}

/** Seals again with the newest key all the tokens that open, and returns how many. It may be stopped at any point. */
export async function resealTokens(db: Db, vault: Vault): Promise<number> {
  const tokens = (await sealedTokens(db)).filter(({ sealed }) => vault.opens(sealed));
  for (const { table, id, sealed } of tokens) {
    await db
      .update(table)
      .set({ sealedToken: vault.seal(vault.open(sealed)) })
      // A token that the seller has replaced meanwhile stands.
      .where(and(eq(table.id, id), eq(table.sealedToken, sealed)));
  }
  return tokens.length;
}
