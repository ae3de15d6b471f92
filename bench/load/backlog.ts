import { range } from "es-toolkit";
import { passOn, startProxy } from "../support/proxy.ts";
import { next } from "./reviews.ts";

const throttled = (shop) => shop.calls.filter(({ status }) => status === 429).length;

async function oneWorker(site, report) {
  const shop = await site.openShop(next(300), { limited: true });
  await site.start("worker");
  const { confirmed, seconds } = await site.drained(300);
  const { length: calls } = shop.calls;
  report(
    `${calls} calls for ${confirmed} confirmed replies: ${(calls / confirmed).toFixed(2)} each, ${(calls / seconds).toFixed(2)} a second, ${throttled(shop)} answered 429`,
    calls / confirmed <= 1.3 && throttled(shop) === 0,
  );
}

/** One job at a time publishes for a shop, so constant polls are what makes the other workers call it too. */
async function threeWorkers(site, report) {
  const calls = [0, 0, 0];
  const workers = await Promise.all(
    range(calls.length).map(async (at) => {
      const proxy = await startProxy(site.env.WILDBERRIES_API_URL, (call) => {
        calls[at]++;
        return passOn(call);
      });
      return site.start("worker", { WILDBERRIES_API_URL: site.scope.own(proxy).url, POLL_INTERVAL_SECONDS: "1" });
    }),
  );
  const shop = await site.openShop(next(60), { limited: true });
  const { seconds } = await site.drained(60);
  const drafts = workers.map((worker) => worker.times("drafted a reply"));
  report(
    `Three workers drafted ${drafts.join(", ")} and made ${calls.join(", ")} calls: ${(shop.calls.length / seconds).toFixed(2)} a second, ${throttled(shop)} answered 429`,
    Math.min(...drafts, ...calls) > 0 && throttled(shop) === 0,
  );
}

/** A Wildberries shop's backlog under its real limit of 3 calls a second. */
export async function backlog({ withInstallation, report }) {
  for (const drain of [oneWorker, threeWorkers]) await withInstallation({}, (site) => drain(site, report));
}
