import type { NewEntry } from "../../../domain/knowledge/entry.ts";
import { faultOf } from "../../../domain/knowledge/faults.ts";
import { tidyEntry } from "../../../domain/knowledge/fields.ts";
import { shownText } from "../../../domain/knowledge/placed.ts";
import { shopQuery } from "../../access/use-case.ts";
import { productStanding } from "./products.ts";
import { shelfDaysOf } from "./shelf-life.ts";

/** An entry as it would be saved and as buyers would read it, with what is wrong with it. Nothing is stored. */
export const previewEntry = shopQuery("decide", async (app, by, shop, given: NewEntry) => {
  const entry = tidyEntry(given);
  const { article } = entry;
  return {
    ...entry,
    text: shownText(entry, shop.marketplace),
    fault: faultOf(entry, shop.marketplace),
    days: shelfDaysOf(entry),
    recommended: article === null ? undefined : { article, ...(await productStanding(app, by, shop.id, article)) },
  };
});
export type EntryPreview = Awaited<ReturnType<typeof previewEntry>>;
