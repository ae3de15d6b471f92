import { mapKeys, memoize, snakeCase } from "es-toolkit";
import type { Item } from "../../marketplaces/marketplace.ts";
import { buyerColumns } from "./buyer-message.ts";

/** The columns of `replies` that an item fills. */
export const ITEM_COLUMNS = [
  ...["kind", "external_id", "product_id", "product", "parent_id", "written_at"],
  ...["rating", "text", "pros", "cons", "tags", "buyer_name", "photos", "purchase", "fingerprint"],
];

const columnOf = memoize(snakeCase);

/** For `json_populate_recordset`. With a parameter for each cell, building the statement cost more than running it. */
export const itemRow = (item: Item) => mapKeys({ ...item, ...buyerColumns(item) }, (_, name) => columnOf(name));
