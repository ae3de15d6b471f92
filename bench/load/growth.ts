import { range } from "es-toolkit";
import { next } from "./reviews.ts";

const MOST_MEGABYTES = 350;
/** How much higher the peak may be with ten times the items or shops, and still count as flat. */
const FLAT = 1.15;

async function drain(site, items, shops) {
  for (const _ of range(shops)) await site.openShop(next(items / shops), { products: 5 });
  const worker = await site.start("worker");
  const { seconds } = await site.drained(items);
  return { ms: (1000 * seconds) / items, megabytes: worker.peakMegabytes() };
}

/** Time for an item and a worker's memory, with ten times the items and with ten times the shops. */
export async function growth({ withInstallation, report }) {
  const run = (items, shops) => withInstallation({}, (site) => drain(site, items, shops));
  const base = await run(10_000, 20);
  const line = ({ ms, megabytes }) => `${ms.toFixed(1)} ms an item, ${megabytes.toFixed(0)} MB at most`;
  report(`10,000 items in 20 shops: ${line(base)}`, base.megabytes < MOST_MEGABYTES);
  for (const [items, shops] of [
    [10_000, 200],
    [100_000, 20],
  ]) {
    const grown = await run(items, shops);
    const ratio = grown.ms / base.ms;
    report(
      `${items.toLocaleString("en")} items in ${shops} shops: ${line(grown)}; ${ratio.toFixed(2)}× the time`,
      ratio <= 1.3 && grown.megabytes < Math.min(MOST_MEGABYTES, FLAT * base.megabytes),
    );
  }
}
