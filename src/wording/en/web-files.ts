import type { webFiles as ru } from "../ru/web-files.ts";

export const webFiles: typeof ru = {
  tabs: { upload: "Upload", sales: "Sales", history: "Export and expiry" },
  upload: {
    title: "Upload a file",
    choose: "Choose a file",
    drop: (megabytes) => `or drop it here: xlsx or CSV, up to ${megabytes} MB`,
    sending: (name) => `Sending “${name}”…`,
    tooLarge: (megabytes) => `I can't take this file: it is larger than ${megabytes} MB. Split it into parts.`,
  },
  kinds: {
    title: "The files that I read",
    reviews: [
      "Reviews",
      "An export from the Wildberries or Ozon cabinet («Отзывы» → «Скачать отчёт»), or your own table with the columns “text” and “rating”. You see the cost first, and get a workbook of drafts. It needs no API access.",
    ],
    history: [
      "A shop's history",
      "The same export of reviews, with dates. It makes the rating and the reports true, and costs nothing.",
    ],
    sales: [
      "Sales",
      "Wildberries' weekly detailed report, Ozon's report of postings, Yandex Market's report on orders, or your own table with the columns kind, line_id, order_id, sku, quantity, amount, occurred_at. Importing it twice doubles nothing.",
    ],
    knowledge: ["Knowledge", "A table with the columns kind, sku, topic and text."],
  },
  file: {
    another: "Upload another file",
    voice: "In whose voice",
    aboutVoice: "I will use that shop's signature, tone, templates and knowledge.",
    standardVoice: "Neutral, unsigned",
    start: "Write the drafts",
    orHistory: "Or with no drafts",
    asHistory: "Load as history",
    aboutHistory: "I will not answer these reviews, and it costs nothing. It can't be undone, so check the shop.",
    into: "Into which shop",
    chooseShop: "Choose a shop",
    import: "Import",
    noShops: "There is no shop to import it into yet.",
    cancel: "Cancel",
    stop: "Stop",
    mayLeave: "You can close this page: the work goes on.",
    download: "Download the drafts",
    kept: "The workbook is kept for a week. To upload the next file, delete this one.",
    delete: "Delete the file",
    confirmDelete: "I will delete the buyers' texts and the drafts of this file. They can't be downloaded after that.",
    done: "Done",
    settleEntries: "Settle the contradictions",
  },
  sales: {
    held: (shop) => `Lines that may count twice · ${shop}`,
    stored: "Stored sales",
    aboutStored: "How many lines are stored, repeats and held ones included, and for which days they are complete.",
    show: "Show",
    unfinished: (name) =>
      `“${name}” is still importing, or was cut off. Until it ends, there are no reports on sales. If it was cut off, run it again.`,
    aboutClear:
      "Imported the wrong file? Its lines can't be told from the rest, so they can only be deleted all together.",
    clear: "Delete all sales",
    confirmClear: (shop, lines) =>
      `I will delete every sale and return of “${shop}”. Lines: ${lines}. If the shop is connected, what the marketplace still keeps is fetched again. Your other files must be imported again.`,
  },
  export: {
    title: "History in Excel",
    about:
      "Reviews and questions, replies, who decided and when, checks and cost. Chats and return claims have workbooks of their own. A long history comes as several files.",
    kind: "Contents",
    kinds: { replies: "Reviews and questions", chats: "Chats", claims: "Return claims" },
    period: "Period",
    periods: { week: "7 days", month: "30 days", last_month: "Last month", all: "All time" },
    download: "Download",
    preparing: (part) => (part > 1 ? `Preparing part ${part}…` : "Preparing the workbook…"),
    saved: (files) => (files > 1 ? `Files downloaded: ${files}.` : "Downloaded."),
  },
  retention: {
    title: "How long texts are kept",
    about: (days) =>
      `Buyers' texts are kept for ${days} days after the reply is published or the item is otherwise settled, and a chat's message for as long after it was written. Then I delete the name, the text, the photos and the reply itself. The marketplace and the statistics stay as they are. Only questions whose answer you asked me to remember remain.`,
    choose: "Keep them for",
    days: (days) => `${days} days`,
    save: "Save",
    saved: "Saved.",
    confirm: (days, items) =>
      `With ${days} days, I will at once delete the texts of older reviews, questions, chats and claims: ${items}. They can't be restored. To keep a copy, download the history first.`,
    delete: "Delete the texts",
  },
};
