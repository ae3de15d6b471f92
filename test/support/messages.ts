const BLANK = {
  marketplace: "wildberries",
  product: "",
  card: "",
  buyerName: "",
  text: "",
  pros: "",
  cons: "",
  tags: [],
};

export const review = (fields = {}) => ({ ...BLANK, kind: "review", rating: null, ...fields });
export const question = (fields = {}) => ({ ...BLANK, kind: "question", rating: null, ...fields });

/** The buyer's side of a row in `evals/` or in the reference data. */
export function messageOfRow({ buyer_name, marketplace, ...row }) {
  const fields = ["kind", "product", "card", "rating", "text", "pros", "cons"].filter((field) => row[field]);
  return review({
    ...Object.fromEntries(fields.map((field) => [field, row[field]])),
    marketplace: !marketplace || marketplace === "wb" ? "wildberries" : marketplace,
    buyerName: buyer_name ?? "",
  });
}
