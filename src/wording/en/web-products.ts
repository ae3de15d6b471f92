import type { productPages as ru } from "../ru/web-products.ts";

export const productPages: typeof ru = {
  search: "A name or an article",
  order: "Order",
  orders: { reviews: "Most reviews", complaints: "Most complaints", rating: "Lowest rating", title: "By name" },
  columns: { reviews: "Reviews", rating: "Rating", complaints: "Complaints" },
  none: "There are no products yet",
  noneHint: "A product appears here with its first review or question.",
  notFound: "Nothing was found",
  notFoundHint: "Check the name, or take a longer period.",
  unknown: "Your shops have no such product",
  ofPeriod: "The figures are for the chosen period.",
  partial:
    "Not all the history is loaded, so only the reviews that reached me count. The marketplace’s numbers may differ.",
  rating: {
    title: "Rating",
    allTime: "For all time",
    byMonth: "Mean rating by month",
    rated: "Ratings",
    none: "There are no ratings yet",
  },
  complaints: "Complaints",
  sales: {
    title: "Sales and returns",
    no_sales: "This shop’s sales are not loaded",
    not_sold: "The sales that are loaded don’t have this article",
    load: "Upload an export of sales",
    method: "How each figure is counted",
    definitions: "Change how it is counted",
  },
  knowledge: {
    title: "Knowledge of the product",
    none: "It has no entries of its own. Those for its brand, its category and the whole shop apply to it.",
    open: "Open in Knowledge",
    more: (count) => `And ${count} more`,
    standings: { doubted: "awaits confirmation", expired: "expired" },
  },
};
