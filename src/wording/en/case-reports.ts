import type { caseReports as ru } from "../ru/case-reports.ts";

export const caseReports: typeof ru = {
  export: {
    sheets: { chats: "Chats", claims: "Return claims" },
    files: { chats: "chats", claims: "claims" },
    none: { chats: "There are no chat messages in this period.", claims: "There are no return claims in this period." },
    columns: {
      author: "Written by",
      ours: "The shop, through Otklik",
      message: "Message",
      attachments: "Attachments",
      reason: "Reason for the return",
      words: "The buyer's words",
      price: "Price",
      currency: "Currency",
      decision: "Decision",
      comment: "Comment to the buyer",
    },
  },
  chats: {
    title: "Chats",
    waited: "Buyers' turns",
    answered: "Answered through Otklik",
    automatic: "of those automatically",
    median: "Median time to answer",
  },
  claims: {
    title: "Return claims",
    received: "Received",
    decided: "Decided through Otklik",
    outcomes: { refunded: "refund", refused: "refusal", other: "other" },
    elsewhere: "Decided elsewhere",
  },
  waiting: "Waiting now",
  definitions:
    "Chats and return claims are counted apart, and are in none of the figures above.\n" +
    "• A turn: one or more messages in a row from a buyer, which got a draft or reached a person in the period. Old talk that was already answered is not counted.\n" +
    "• Time to answer: from the first message until I saw my answer in the chat. What was written before chats were connected is left out.\n" +
    "• Claims: those that reached me in the period, by their latest decision. Elsewhere is in the cabinet, or by the marketplace itself.\n" +
    "• Waiting now: all that wait for a person, snoozed ones too, whatever the period.",
  complaints: {
    title: (count) => `Return claims: ${count}`,
    reasons: "Reasons for returns",
    unsorted: "not sorted",
    beside: (claims, complaints) => `claims: ${claims}, reviews with a complaint: ${complaints}`,
  },
};
