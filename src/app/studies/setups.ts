import { desc, eq } from "drizzle-orm";
import { countBy, uniq } from "es-toolkit";
import { products, shops } from "../../db/schema/shops.ts";
import { studySetups } from "../../db/schema/study-decisions.ts";
import { dayIn } from "../../domain/days.ts";
import { MARKETPLACE_TITLES } from "../../domain/marketplace.ts";
import type { StudySetup } from "../../domain/studies/decisions.ts";
import { offerFromCard } from "../../domain/studies/order/read-offers.ts";
import { mutation, query } from "../access/use-case.ts";
import { loadChains } from "../models/routes.ts";

const CARDS_READ = 200;

export const studySetup = query("analyse", async ({ db }, by) => {
  const [stored] = await db.select().from(studySetups).where(eq(studySetups.personId, by.member.id));
  return stored?.setup;
});

/** Returns it as stored, with its keys in Postgres's order. */
export const saveStudySetup = mutation("analyse", async ({ db }, by, setup: StudySetup) => {
  const [stored] = await db
    .insert(studySetups)
    .values({ personId: by.member.id, setup })
    .onConflictDoUpdate({ target: studySetups.personId, set: { setup } })
    .returning();
  return stored?.setup ?? setup;
});

export const dropStudySetup = mutation("analyse", async ({ db }, by) => {
  await db.delete(studySetups).where(eq(studySetups.personId, by.member.id));
});

/** The public cards of a person's shops that are at hand, as offers, and the brands that they name. */
export const productOffers = query("analyse", async ({ db }, by) => {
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
    .where(by.shops("analyse"))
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
});

/** What can be asked with no protocol file: the admin's choice on OpenRouter, and the models that already serve the installation. */
export const systemsOnOffer = query("analyse", async (app) => {
  const abroad = app.gateway.pinnedClient("openrouter")
    ? app.options.studyModels.map((name) => `openrouter:${name}`)
    : [];
  return uniq([...abroad, ...(await loadChains(app)).reply.map(({ id }) => id)]);
});
