import type * as ru from "../ru/web-analyst.ts";

export const analystPages: typeof ru.analystPages = {
  tabs: { ask: "Questions", metrics: "Metrics", definitions: "Definitions" },
  question: "A question about sales, returns or reviews",
  hint: "Ask in your own words",
  ask: "Ask",
  followUp: "You can continue the last question: “and by category?”, “and last year?”",
  examples: "Example questions",
  thinking: "Counting…",
  earlier: "Show earlier questions",
  offers: "I can show",
  table: (id) => `The table of answer ${id}`,
  chooseNote: "Each option shows the figure with the first option taken elsewhere.",
  firstOptions: "The first option everywhere",
  undecided: "ask when it matters",
  details: "Components and SQL",
  reconciled: "A second query, with no joins, gave the same totals. Both are in the file.",
  outdated: "A colleague chose another definition meanwhile. The answer goes by theirs.",
  metrics: {
    about: "Code alone counts here, with no model, so it is free.",
    metric: "Metric",
    by: "Breakdown",
    whole: "no breakdown",
    against: "Comparison",
    alone: "no comparison",
    dates: "other dates",
    from: "From",
    to: "To",
    count: "Count",
  },
  definitions: "A choice holds for the whole team. Where nothing is chosen, I ask when the answer depends on it.",
};

export const withoutCommands: typeof ru.withoutCommands = {
  analyst: {
    refusals: { howToLoad: "Upload an export of sales in Files, or give the token access to statistics." },
    limits: {
      review_texts:
        "I don't retell reviews here. The report on complaints has quotes, and I can look for words: “find reviews that say линяет”.",
      sales: "No sales are loaded yet. Upload an export in Files, or give the token access to statistics.",
      off_topic: "I answer questions about sales, returns and reviews.",
    },
    failures: {
      no_model: "The server has no model. The Metrics tab needs none.",
      outage: "The models are not answering. The Metrics tab needs none.",
      unusable: "I didn't understand the question. Put it another way, or open the Metrics tab.",
      over_budget: "The analyst's monthly cap is used up. The Metrics tab is free.",
    },
    choose:
      "The answer depends on how it is counted. I will remember your choice for the whole team; the Definitions tab changes it.",
    unverified: "Unverified: no metric fits, so a model wrote the query.",
  },
  studies: { none: "There are no studies yet." },
};
