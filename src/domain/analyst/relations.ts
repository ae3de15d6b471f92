type ColumnType = "text" | "text[]" | "integer" | "numeric" | "boolean" | "timestamp";

const LINE = {
  shop: "text",
  order_id: "text",
  sku: "text",
  product: "text",
  category: "text",
  customer_id: "text",
  quantity: "integer",
  amount: "numeric",
  at: "timestamp",
  ordered_at: "timestamp",
} as const;

const MESSAGE = {
  shop: "text",
  sku: "text",
  product: "text",
  at: "timestamp",
  answered: "boolean",
  reply_minutes: "numeric",
} as const;

/** All that a model's SQL can read. Times are the shop's own, money is roubles, and no buyer's words are here. */
export const RELATIONS = {
  sales: LINE,
  returns: LINE,
  reviews: { ...MESSAGE, rating: "integer", sentiment: "text", topics: "text[]" },
  questions: { ...MESSAGE, card_gap: "boolean" },
  model_costs: { shop: "text", task: "text", model: "text", amount: "numeric", at: "timestamp" },
} satisfies Record<string, Record<string, ColumnType>>;

export type Relation = keyof typeof RELATIONS;
