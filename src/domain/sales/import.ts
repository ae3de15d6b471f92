import type { MarketplaceName } from "../marketplace.ts";

/** The seller's own table, or a cabinet's export. */
export type SalesFormat = "plain" | MarketplaceName;
