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
