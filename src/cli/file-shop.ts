import type { ShopRow } from "../app/replies/drafting/shop-rows.ts";
import type { MarketplaceName } from "../domain/marketplace.ts";
import type { ReviewRow } from "../domain/review-files.ts";

/** The shop whose voice and knowledge `draft` and `check` use. */
export interface FileShop {
  marketplace?: MarketplaceName;
  inShop(row: ReviewRow): Promise<ShopRow>;
}

/** With no name, the store is not opened, and its modules, which are slow to load, are not imported. */
export async function withFileShop(name: string | undefined, use: (shop: FileShop) => Promise<void>): Promise<void> {
  if (name === undefined) return use({ inShop: async (row) => ({ row }) });
  const [{ withApp }, { OPERATOR }, { namedShopRows }] = await Promise.all([
    import("../service/runtime.ts"),
    import("../app/access/actor.ts"),
    import("../app/replies/drafting/shop-rows.ts"),
  ]);
  await withApp(async (app) => use(await namedShopRows(app, OPERATOR, name)));
}
