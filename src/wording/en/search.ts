import { SEARCH_LIMITS } from "../../domain/search/request.ts";
import type { search as ru } from "../ru/search.ts";

export const search: typeof ru = {
  command: "Search reviews and replies",
  ask: "Which words? I will find them in any form in reviews, questions and replies. Put a phrase in quotes.",
  hint: "For example: линяет",
  askProduct: "Type the product's article, or words of its name.",
  productHint: "Article or name",
  enterProduct: "Name a product",
  title: (words) => `🔎 ${words}`,
  found: (count) => `Found: ${count}`,
  none: "Nothing found. All the words must be there, so try fewer words or fewer filters.",
  noMore: "There is nothing more.",
  openHint: "A numbered button opens the item's card.",
  indexing: "⏳ Some items are still being indexed, so matches may be missing.",
  partial: "⚠️ The search can't apply some of the question's conditions. Only those named above count.",
  counted:
    "This counts words, not meaning: the same word after «не» counts too, and synonyms don't. Only what reached me, and is neither deleted nor expired, is searched.",
  reply: "Reply: ",
  draft: "Draft: ",
  back: "← To the results",
  filters: { shop: "Shop", kind: "Kind", stars: "Stars", period: "Period", product: "Product", side: "Where" },
  any: {
    shop: "All shops",
    kind: "Reviews and questions",
    stars: "Any stars",
    period: "All time",
    product: "Any product",
    side: "Everywhere",
  },
  kinds: { review: "reviews", question: "questions" },
  sides: { buyer: "in buyers' words", reply: "in replies" },
  product: (name) => `product «${name}»`,
  refusals: {
    no_words: "Type at least one word or number.",
    too_long: `The query is too long: it may have ${SEARCH_LIMITS.words} words and ${SEARCH_LIMITS.characters} characters.`,
    bad_request: "A filter or the page is not valid. Start the search again.",
    bad_period: "That is not a period. Examples are 2026-03, 2026-Q1 and last_month.",
    unknown_product: "There is no such product. Check the article or the name.",
    broad_product: `More than ${SEARCH_LIMITS.cards} products have that name. Make it more exact.`,
    too_many: "Too many searches in a row. Wait a minute.",
  },
};
