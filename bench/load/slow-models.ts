import { range, sumBy } from "es-toolkit";
import { MODEL_SLOTS } from "./installation.ts";
import { next } from "./reviews.ts";

const SECONDS = 40;

/** How full the provider's slots stay while there is a backlog, with one worker and with three that share them. */
export async function slowModels({ withInstallation, report }) {
  for (const count of [1, 3]) {
    await withInstallation({}, async (site) => {
      const { thinking, models, scope } = site;
      thinking.seconds = 2;
      const workers = await Promise.all(range(count).map(() => site.start("worker")));
      await site.openShop(next(500));
      const { from } = await scope.until(() => thinking.calls[0]);
      await scope.pause(SECONDS);
      const until = from + SECONDS * 1000;
      const busy = sumBy(thinking.calls, (call) => Math.max(Math.min(call.to ?? until, until) - call.from, 0));
      const share = busy / (MODEL_SLOTS * SECONDS * 1000);
      // A call past the limit is answered 429, which the worker logs.
      const refused = sumBy(workers, (worker) => worker.times("a model call failed"));
      const drafts = workers.map((worker) => worker.times("drafted a reply"));
      report(
        `${count} × worker: ${(100 * share).toFixed(1)}% of ${MODEL_SLOTS} slots in use, ${models.peak.yandex} at most, ${refused} calls refused; drafts ${drafts.join(", ")}`,
        share >= 0.9 && refused === 0,
      );
    });
  }
}
