import type { shopHistory as ru } from "../ru/shop-history.ts";

export const shopHistory: typeof ru = {
  title: "Review history",
  about:
    "Past reviews and questions, with your replies, make the rating and the reports true. " +
    "I neither answer them nor send them to you, and new reviews do not wait for the load.",
  byFile: "History can come from a file too: send me your cabinet's export of reviews.",
  states: {
    files_only: "The shop has no token, so its history can come only from a file.",
    not_loaded: "The history has not been loaded from the marketplace.",
    loading: "The history is loading. The owners will be told when it ends.",
    loaded: "The history is loaded, and is kept up to date.",
    no_access: "The marketplace refuses the token. The load goes on once access is back.",
    failing: "The marketplace is not giving the history. It will be tried again from the same place.",
  },
  load: "Load the history",
  loadAgain: "Load it again",
  refresh: "Refresh",
  loaded: (shop) => `📚 History loaded · ${shop}`,
  none: "There were no past reviews or questions.",
  counts: (reviews, questions, answered) =>
    `Reviews in the history: ${reviews} · questions: ${questions} · with your reply: ${answered}`,
  since: (day) => `The earliest: ${day}`,
  rating: (stars, rated) => `Average rating: ${stars} (ratings: ${rated})`,
  wholeRating: (stars, rated) =>
    `Average rating, of the history and new reviews together: ${stars} (ratings in all: ${rated})`,
  unreadable: (count) => `⚠️ Items that could not be read: ${count}`,
  refused: {
    review: "⚠️ The marketplace gave no access to reviews.",
    question: "⚠️ The marketplace gave no access to questions.",
  },
  inStats: (count) => `Of those, loaded as history: ${count}`,
  unclassified: "From history, causes not examined",
  noTopic: "from history, not classified",
  exported: { answered: "From history: answered", unanswered: "From history: no reply" },
  file: {
    offer: "📚 Load as history",
    chooseShop: "Which shop's history are these reviews? I will not answer them, and it costs nothing.",
    noShop: "There are no shops yet. Connect one: /shops",
    importing: "Loading the history…",
    done: (shop) => `Loaded into the history of “${shop}”.`,
    rows: { added: "Added", updated: "Now answered", known: "Known already", empty: "With no rating or text" },
  },
};
