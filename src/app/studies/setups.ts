import { desc, eq } from "drizzle-orm";
import { countBy, uniq } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import { products, shops } from "../../db/schema/shops.ts";
import { studySetups } from "../../db/schema/study-decisions.ts";
import { dayIn } from "../../domain/days.ts";
import { MARKETPLACE_TITLES } from "../../domain/marketplace.ts";
import type { StudySetup } from "../../domain/studies/decisions.ts";
import { offerFromCard } from "../../domain/studies/order/read-offers.ts";
import { shopsOf } from "../access/rights.ts";
import type { App } from "../app.ts";
import { loadChains } from "../models/routes.ts";

const CARDS_READ = 200;

export async function setupOf(db: Db, personId: number): Promise<StudySetup | undefined> {
  return (await db.select().from(studySetups).where(eq(studySetups.personId, personId)))[0]?.setup;
}

export async function saveSetup(db: Db, personId: number, setup: StudySetup): Promise<void> {
  await db
    .insert(studySetups)
    .values({ personId, setup })
    .onConflictDoUpdate({ target: studySetups.personId, set: { setup } });
}

export async function dropSetup(db: Db, personId: number): Promise<void> {
  await db.delete(studySetups).where(eq(studySetups.personId, personId));
}

/** The public cards of a person's shops that are at hand, as offers, and the brands that they name. */
export async function cardsOf(db: Db, personId: number) {
  const rows = await db
    .select({
      title: products.title,
      card: products.card,
      fetchedAt: products.fetchedAt,
      marketplace: shops.marketplace,
      shop: shops.name,
      zone: shops.timeZone,
    })
    .from(products)
    .innerJoin(shops, eq(shops.id, products.shopId))
    .where(shopsOf(personId, "analyse"))
    .orderBy(desc(products.fetchedAt), products.productId)
    .limit(CARDS_READ);
  const brands = countBy(
    rows.flatMap(({ card }) => /^(?:Бренд|Торговая марка|Производитель): (.{1,60})$/m.exec(card)?.[1] ?? []),
    String,
  );
  return {
    brands: Object.keys(brands).sort((a, b) => (brands[b] ?? 0) - (brands[a] ?? 0)),
    shops: uniq(rows.map(({ shop }) => shop)),
    titles: uniq(rows.map(({ title }) => title)),
    /** Reading a card is slow, so only those that are wanted are read. */
    offerOf(title: string) {
      const row = rows.find((one) => one.title === title);
      return (
        row && {
          ...offerFromCard(title, row.card),
          source: MARKETPLACE_TITLES[row.marketplace],
          date: dayIn(row.zone, row.fetchedAt),
        }
      );
    },
  };
}

/** What can be asked from the chat: the admin's choice on OpenRouter, and the models that already serve the installation. */
export async function systemsOnOffer(app: App): Promise<string[]> {
  const abroad = app.gateway.pinnedLane("openrouter")
    ? app.options.studyModels.map((name) => `openrouter:${name}`)
    : [];
  return uniq([...abroad, ...(await loadChains(app)).reply.map(({ id }) => id)]);
}
