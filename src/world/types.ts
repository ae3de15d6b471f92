import type { Day, Days } from "../domain/days.ts";
import type { MarketplaceName, MessageKind } from "../domain/marketplace.ts";
import type { Classification, Topic } from "../domain/replies/classification.ts";
import type { State } from "../domain/replies/lifecycle.ts";
import type { LineStatus } from "../domain/sales/line.ts";

/** Seconds since 1970 on the shop's own clock, so that the truth needs no time zones. */
export type LocalTime = number;

export interface Product {
  /** The same in every shop, as the title is. */
  sku: string;
  title: string;
  category: string;
}

/** A line's totals in kopecks. */
export interface Amounts {
  paid: number;
  price: number;
  payout: number;
}

export interface Sale extends Amounts {
  /** Orders and customers are numbered from 1 in every shop, so equal numbers in two shops mean nothing. */
  order: number;
  customer: number | null;
  product: Product;
  quantity: number;
  status: LineStatus;
  at: LocalTime;
  /** Repeats the line before it, within ten minutes and on the same day. */
  secondPayment: boolean;
}

export interface Return extends Amounts {
  sale: Sale;
  quantity: number;
  at: LocalTime;
}

export interface ModelCall {
  task: string;
  model: string;
  /** On the day that the buyer wrote. */
  calledAt: Date;
  costNanoroubles: number;
}

/** A review or a question, with what became of it. */
export interface Message {
  kind: MessageKind;
  externalId: string;
  sku: string;
  product: string;
  at: LocalTime;
  writtenAt: Date;
  /** Null for a question, as the sentiment is. */
  rating: number | null;
  sentiment: Classification["sentiment"] | null;
  /** What the buyer complains of. */
  topics: Topic[];
  /** Null for a review. */
  cardGap: boolean | null;
  state: State;
  /** Whole minutes after the writing. Null unless the state is `published`. */
  publishedAt: Date | null;
  /** Written before the shop was connected. */
  backlog: boolean;
  calls: ModelCall[];
}

export interface ShopEvents {
  sales: Sale[];
  returns: Return[];
  messages: Message[];
}

export interface ShopProfile {
  name: string;
  marketplace: MarketplaceName;
  timeZone: string;
  /** Hours ahead of UTC. */
  offset: number;
  hasCustomerIds: boolean;
  /** The days for which the CSV has every sale and every return. */
  covers: Days;
}

/** Each call gives the same result. In a large world it is made afresh, so hold one shop's at a time. */
export interface WorldShop extends ShopProfile {
  events(): ShopEvents;
  /** The plain CSV, dirt and all, in pieces for `Readable.from`. */
  csv(): Iterable<string>;
}

export interface World {
  days: Days;
  /** When the questions are asked: the day after the last. */
  today: Day;
  shops: WorldShop[];
}
