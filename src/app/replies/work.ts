import { dueDrafts, dueFeeds, shopsDueToPublish } from "../../db/queries/due-work.ts";
import type { App } from "../app.ts";
import { shopsWithExpiredFacts, voidDraftsOnExpired } from "../knowledge/facts/withdraw.ts";
import type { Work } from "../work.ts";
import { draftReply } from "./drafting/draft-reply.ts";
import { expireTexts, shopsDueToExpire } from "./history/expiry.ts";
import { historyWork } from "./history/load.ts";
import { pollFeed } from "./polling/poll-feed.ts";
import { publishDue } from "./publishing/publish-due.ts";
import { indexShop, shopsToIndex } from "./search/indexing.ts";

/** `draftConcurrency` should exceed the providers' limits, so that their slots stay full. */
export function replyWork(app: App, draftConcurrency: number): Work[] {
  return [
    { queue: "poll", concurrency: 8, due: () => dueFeeds(app.db), run: (id) => pollFeed(app, id) },
    {
      queue: "draft",
      concurrency: draftConcurrency,
      due: () => dueDrafts(app.db),
      run: (id) => draftReply(app, id),
    },
    { queue: "publish", concurrency: 16, due: () => shopsDueToPublish(app.db), run: (id) => publishDue(app, id) },
    historyWork(app),
    {
      queue: "expire",
      concurrency: 1,
      everySeconds: 5,
      due: async () => [...(await shopsWithExpiredFacts(app)), ...(await shopsDueToExpire(app))],
      async run(id) {
        await voidDraftsOnExpired(app, id);
        await expireTexts(app, id);
      },
    },
    {
      queue: "index",
      concurrency: 1,
      everySeconds: 5,
      due: () => shopsToIndex(app.db),
      run: (id) => indexShop(app, id),
    },
  ];
}
