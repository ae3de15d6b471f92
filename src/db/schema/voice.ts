import { index, jsonb, pgTable, primaryKey, text, unique } from "drizzle-orm/pg-core";
import type { Mode } from "../../domain/shops.ts";
import type { WordingChange } from "../../domain/voice/voice.ts";
import { createdAt, serialId, wholeNumber } from "./columns.ts";
import { members } from "./people.ts";
import { shopId } from "./shops.ts";

/** A product whose replies go by a mode of their own. It need not have had a review yet. */
export const productModes = pgTable(
  "product_modes",
  { shopId: shopId(), productId: text().notNull(), title: text().notNull(), mode: text().$type<Mode>().notNull() },
  (table) => [primaryKey({ columns: [table.shopId, table.productId] })],
);

/** Products as a screen listed them. Its buttons name a place in this list, since an article may not fit into one. */
export const productLists = pgTable(
  "product_lists",
  {
    id: serialId(),
    shopId: shopId(),
    products: jsonb().$type<{ productId: string; title: string }[]>().notNull(),
    createdAt: createdAt(),
  },
  (table) => [index("product_lists_shop").on(table.shopId)],
);

/** A person waits to see a shop's voice tried on a review. */
export const voiceSamples = pgTable("voice_samples", {
  personId: wholeNumber()
    .primaryKey()
    .references(() => members.id, { onDelete: "cascade" }),
  shopId: shopId(),
});

/** A typed wording that buyers will read. It takes effect only with a tap on its preview. */
export const wordingPreviews = pgTable(
  "wording_previews",
  {
    id: serialId(),
    shopId: shopId(),
    personId: wholeNumber()
      .notNull()
      .references(() => members.id, { onDelete: "cascade" }),
    change: jsonb().$type<WordingChange>().notNull(),
    createdAt: createdAt(),
  },
  (table) => [unique("wording_previews_one").on(table.shopId, table.personId)],
);
