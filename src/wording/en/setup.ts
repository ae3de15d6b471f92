import { RECENT_DAYS } from "../../domain/setup/backlog.ts";
import { SETUP_LIMITS } from "../../domain/setup/steps.ts";
import type { setup as ru } from "../ru/setup.ts";

export const setup: typeof ru = {
  welcome:
    "I answer your buyers' reviews and questions. Let's connect a shop, which takes about ten minutes. " +
    "First you will see drafts on your own reviews, and I publish nothing until you decide.",
  whichMarketplace: "Which marketplace is the shop on?",
  tooManyShops: (most) => `There can be at most ${most} shops. Delete one that you don't need.`,
  unfinished: (marketplace) => `Your shop on ${marketplace} is not connected yet, so I answer nothing in it.`,
  continue: "Continue the setup",
  tokenFor: (marketplace) => `${marketplace}: where to get the token`,
  directions: "Where to get the token",
  other: "← Another marketplace",
  byFiles: "No plan: work with files",
  tryAgain: "Check again",
  cancel: "Cancel",
  confirmCancel: "Cancel? I will erase the token that you sent, and you would have to enter it again.",
  yesCancel: "Yes, cancel",
  cancelled: "Cancelled, and nothing has changed.",
  working: {
    checking: "Checking the token…",
    surveying: "Counting the unanswered reviews and questions. I will write when I am done.",
    drafting: "Writing the drafts. I will send them when I am done.",
  },
  readingReviews: "Reading your reviews, to show you drafts. It usually takes about a minute.",
  stuck: "⚠️ The marketplace does not answer, or I have a fault. I have kept the token: try again a little later.",
  noPlan: "The key is right, but it opens neither reviews nor questions.",
  filesInstead: "You can do without a plan: send me the cabinet's export of reviews, and get a file of drafts back.",
  trial: {
    title: (count) => `Drafts on your own reviews: ${count}. They are only for show, and nothing is published.`,
    clean: "✅ Clean: could go out by itself",
    held: "✋ Would wait for you:",
    again: "Show the drafts again",
    coming: "On their way",
  },
  noTrial: {
    no_reviews: "The shop has no reviews yet, so there are no drafts to show.",
    unread: "The marketplace did not give the reviews just now, so there are no drafts. Check again, or go on without.",
    no_access: "This key opens no reviews, so there are no drafts. You can send me an export of reviews as a file.",
    no_model:
      "There are no drafts: the server has no model configured. For now, reviews with text are yours to answer.",
    over_budget: "There are no drafts: the monthly spending cap is reached (/budget).",
    limit: `There are no drafts: they cost money, so I show them at most ${SETUP_LIMITS.trialsPerDay} times a day.`,
  },
  mode: {
    title: "What may I publish without you?",
    share: (out, of) => `Of the drafts above, ${out} of ${of} would go out.`,
    advised: (name) => `${name} (advised)`,
    advice: "You can change the mode at any time.",
    draftsOnly: "With this token I publish in no mode. Your choice takes effect once you replace the token.",
    chosen: (name) => `Mode: “${name}”.`,
  },
  backlog: {
    title: (count) => `Unanswered now: ${count}`,
    withText: (count) => `• reviews with text: ${count}`,
    questions: (count) => `• questions: ${count}`,
    bare: (count) => `• ratings with no text: ${count} (free)`,
    commented: (count) => `Not counted: those that have a comment (${count}). I answer one only if that is not yours.`,
    uncounted: {
      review: "I could not count all the reviews: there may be many more, at a higher cost.",
      question: "I could not count all the questions: there may be more, at a higher cost.",
    },
    all: "All",
    recent: `Last ${RECENT_DAYS} days`,
    none: "Only new ones",
    about: (cost) => `about ${cost}`,
    atLeast: (cost) => `from ${cost}`,
    free: "free",
    left: (left, cap) => `Left of the monthly cap: ${left} of ${cap}.`,
    overCap:
      "⚠️ The cap will not cover them all. Once it is reached, reviews with text, new ones too, wait for you with no draft: /budget",
    question: (publishes) =>
      `Which shall I answer? ${publishes ? "The replies that the mode allows start going out at once." : "The drafts will wait for you in the queue."}`,
    empty: "No review or question is unanswered",
    onlyNew: "I will answer new ones.",
    connect: "Connect the shop",
  },
  done: {
    title: (name) => `“${name}” is connected`,
    added: (name) => `“${name}” is added`,
    autoReply: (marketplace) =>
      `❗ Turn off auto-replies in the seller's cabinet (${marketplace}) and in other services, or buyers may get two replies.`,
    next: {
      review: "• Every draft will wait for your decision: /queue",
      praise: "• I answer praise myself, and the rest waits for you: /queue",
      auto: "• I publish clean replies myself, and the rest waits for you: /queue",
    },
    draftsOnly: "• Drafts will appear in /queue, for you to copy into the cabinet.",
    ratings:
      "• To answer the ratings that Wildberries archives too, turn on “Archived ratings” in the shop's settings.",
    more: "• To stop publishing: /pause\n• To invite a manager: /people",
  },
};
