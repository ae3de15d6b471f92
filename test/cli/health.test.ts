import { expect, it, onTestFinished, vi } from "vitest";
import { watchSweep } from "../../src/app/operations/monitoring/sweep-watch.ts";
import { watchHealth } from "../../src/service/http/health.ts";

it("asks for a restart when the sweep hangs by itself, and not when it fails or waits for a store", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  let broken = false;
  let storeUp = true;
  const answer = async (works) => (works ? [] : Promise.reject(new Error("failed")));
  const sweep = watchSweep([{ due: () => answer(true) }, { due: () => answer(!broken) }]);
  const round = () => Promise.allSettled(sweep.work.map(({ due }) => due()));
  const app = { db: { execute: () => answer(storeUp) }, stopping: new AbortController().signal };
  const { routes } = watchHealth({ app }, { sweep, disk: { full: false }, pollsFeeds: false });
  const probes = () =>
    Promise.all(["/livez", "/healthz", "/readyz"].map(async (path) => (await routes.request(path)).status));
  const later = () => vi.advanceTimersByTime(121_000);

  await round();
  expect(await probes()).toEqual([200, 200, 200]);

  broken = true;
  later();
  await round();
  expect(await probes()).toEqual([200, 200, 503]);

  storeUp = false;
  later();
  expect(await probes()).toEqual([200, 503, 503]);
  storeUp = true;
  expect(await probes()).toEqual([200, 200, 503]);

  later();
  expect(await probes()).toEqual([503, 503, 503]);
});
