import type { reports as ru } from "../ru/reports.ts";

export const reports: typeof ru = {
  reports: {
    locale: "en-GB",
    units: { second: "s", minute: "min", hour: "h", day: "d" },
    outOf: (part, whole) => `${part} of ${whole}`,
    andMore: (count) => `…and ${count} more`,
    allShops: "All shops",
    commands: {
      stats: "Figures with a chart",
      digest: "The daily digest",
      worst: "Products with complaints",
      budget: "Spending and its cap",
    },
    figures: {
      received: (reviews, low, questions) => `Reviews: ${reviews} (1–3★: ${low}) · questions: ${questions}`,
      nothing: "No new reviews or questions came.",
      coverage: "Answered",
      sending: "Being sent or moderated",
      time: "Time to reply",
      times: (median, slow) => `half within ${median}, 90% within ${slow}`,
      automatic: "Automatic",
      edited: "Drafts edited",
      rejected: "Drafts skipped",
      verdicts: "Edited and skipped",
      cost: "Cost of models",
      noReplies: "I have published nothing yet",
      noTimes: "nothing to measure yet",
      noVerdicts: "none decided yet",
    },
    digest: {
      title: "☀️ Daily digest",
      waiting: (all, urgent) => `Waiting for a decision: ${all}${urgent > 0 ? `, urgent: ${urgent}` : ""}`,
      nobodyWaits: "The queue is empty.",
      month: (spent, cap) => `This month: ${spent} of ${cap}`,
      capReached: "⛔ The cap is reached, so I write no drafts: /budget",
      read: (time) => `checked ${time}`,
      neverRead: "not checked yet",
      unconnected: "not connected to a marketplace",
      feeds: { review: "reviews", question: "questions" },
      unread: (feeds, since) => `${feeds} not checked${since ? ` since ${since}` : ""}`,
      paused: "publishing is paused",
      gap: (when) => `went unchecked: ${when}`,
      downtime: (when) => `⚠️ I was down: ${when}.`,
      gaps: (count, total, longest) => `${count} times, ${total} in all, the longest ${longest}`,
      stats: "📊 Figures",
      settings: "⚙️ Schedule",
    },
    subscription: {
      about:
        "I send a digest every day, even when nothing has happened: if it doesn't come, I am down. " +
        "On Mondays I add the products with complaints, and I report a spike of low ratings at once.",
      next: (when) => `Next digest: ${when}. To change the hour, pick one below.`,
      off: "You get no reports now.",
      toggle: "Send me reports",
    },
    stats: {
      periods: { today: "Today", yesterday: "Yesterday", week: "7 days", month: "30 days" },
      byHour: "Reviews and questions by hour",
      byDay: "Reviews and questions by day",
      series: {
        automatic: "Automatic",
        approved: "Approved",
        elsewhere: "In the cabinet",
        open: "Unanswered",
        imported: "History",
      },
      explain: "How this is counted",
      definitions: (timeZone) =>
        `I take the reviews and questions that reached me in the period, and see where they stand now. Days go by ${timeZone}.\n\n` +
        "• Answered: a reply is published, by me or in the cabinet. Out of all received. What was deleted from the marketplace is in no figure.\n" +
        "• History: imported items count on the day they were written, and only in the numbers of items and the rating.\n" +
        "• Time to reply: from the buyer's writing until I saw my reply published, moderation included. " +
        "Items written before the shop was connected, and those with no reply yet, are left out.\n" +
        "• Automatic: nobody tapped Publish. Out of all my published replies.\n" +
        "• Edited: approved after an edit or a rewrite. Skipped: somebody tapped Skip. " +
        "Both are out of my drafts that people approved or skipped.\n" +
        "• Cost: model calls made for replies in the period. Only owners see it.",
    },
    worst: {
      title: "👎 Complaints in 7 days",
      causes: { product: "Product", packaging: "Packaging", delivery: "Delivery" },
      total: (complaints, reviews) => `Reviews with a complaint: ${complaints} of ${reviews}`,
      since: (time) => `In reviews written since ${time}`,
      unexplained: (count) => `Of those, with no clear cause: ${count}`,
      share: (complaints, reviews) => `complaints: ${complaints}, all reviews: ${reviews}`,
      none: "There were no complaints.",
      product: (id) => `Article ${id}`,
    },
    spike: {
      title: (shop) => `📈 A spike of low ratings · ${shop}`,
      change: (now, before) => `1–3★ in 3 days: ${now}\nIn the 4 weeks before: ${before}`,
      worst: "See the complaints",
    },
    stall: {
      title: "🚨 Shops are not being checked",
      since: (shop, time) => `• ${shop}: ${time ? `last checked ${time}` : "never checked"}`,
    },
    budget: {
      title: "💰 Spent on models this month",
      purposes: { replies: "Replies", studies: "Studies", analyst: "Analytics" },
      about:
        "I warn you at 80% of a cap. At 100%, ratings with no text still get their template, and the rest waits in the " +
        "queue with no draft. Studies and analytics have caps of their own, so they can't stop replies. " +
        "The count starts again on the 1st.",
      change: (purpose) => `Cap: ${purpose.toLowerCase()}`,
      ask: (purpose, ceiling) =>
        `${purpose}: how many roubles may be spent in a month? At most ${ceiling}: the admin sets that ceiling.`,
      hint: "For example, 3000",
      badAmount: (most) => `I need an amount in roubles from 0 to ${most}, such as 3000. To cancel: /cancel`,
      warning: (purpose, share) => `🟡 ${purpose}: the monthly cap is near, with ${share} spent.`,
      reached: (purpose, share) => `⛔ ${purpose}: the monthly cap is reached, with ${share} spent.`,
      repliesStop:
        "Ratings with no text still get their template. The rest waits in the queue with no draft, and you can write " +
        "the reply yourself. When you raise the cap or the month turns, I will offer to draft them.",
      othersStop: "Replies to buyers are not affected.",
      reopened: "🟢 The cap allows drafts again.",
      held: (count) => `Waiting in the queue because of the cap: ${count}.`,
      offer:
        "I won't go back to them unasked. I can draft them, and they then follow the shop's mode, publishing included.",
      draft: (count) => `Draft them · ${count}`,
      drafting: (count) => `Drafting: ${count}.`,
      stillOver: "The cap is reached. Raise it first: /budget",
      nothingHeld: "None are left, or colleagues have them open.",
      open: "💰 Caps",
      ceilings: "Sellers' ceilings",
      aboutCeilings: "Owners choose their own caps, up to a ceiling. Whose ceiling do you want to change?",
      ceiling: (purpose, spent, ceiling) => `${purpose}: spent ${spent}, ceiling ${ceiling}`,
      changeCeiling: (purpose) => `Ceiling: ${purpose.toLowerCase()}`,
      askCeiling: (purpose) => `${purpose}: what should the ceiling be, in roubles a month?`,
    },
  },
};
