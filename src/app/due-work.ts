import { dueDrafts, dueFeeds, shopsDueToPublish } from "../db/queries/due-work.ts";
import type { App, QueueName, Wakeup } from "./app.ts";
import { draftReply } from "./drafting/draft-reply.ts";
import { shopsWithExpiredFacts, voidDraftsOnExpired } from "./facts/withdraw.ts";
import { expireTexts, shopsDueToExpire } from "./history/expiry.ts";
import { publishDue } from "./publishing/publish-due.ts";
import { pollFeed } from "./shops/poll-feed.ts";

/** One kind of background work. It stays due until `run` commits, and `run` is safe to repeat. */
export interface Work {
  queue: QueueName;
  concurrency: number;
  /** How often to look for it, when not at every sweep. A wake-up starts it at once all the same. */
  everySeconds?: number;
  due(): Promise<Wakeup[]>;
  run(id: number): Promise<void>;
}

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
  ];
}
