import { next } from "./reviews.ts";

const ITEMS = 300;

/** One Wildberries shop under its real limit, drained by two workers that must share it. */
export function backlog({ withInstallation, report }) {
  return withInstallation({}, async (site) => {
    const shop = await site.openShop(next(ITEMS), { limited: true });
    const workers = await Promise.all([site.start("worker"), site.start("worker")]);
    const { confirmed, seconds } = await site.drained(ITEMS);
    const { length: calls } = shop.calls;
    const throttled = shop.calls.filter(({ status }) => status === 429).length;
    report(
      `${calls} calls for ${confirmed} confirmed replies: ${(calls / confirmed).toFixed(2)} each, with ${throttled} answered 429`,
      calls / confirmed <= 1.3 && throttled === 0,
    );
    const shares = (message) => workers.map((worker) => worker.times(message));
    const [drafts, sends] = [shares("drafted a reply"), shares("sent a reply")];
    report(
      `Two workers drafted ${drafts.join(" and ")}, and sent ${sends.join(" and ")}, at ${(calls / seconds).toFixed(2)} calls a second`,
      Math.min(...drafts, ...sends) > 0,
    );
  });
}
