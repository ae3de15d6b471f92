import { expect, it, onTestFinished } from "vitest";
import { runWork } from "../../src/jobs/run-work.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { freshStore } from "../support/store.ts";

it("queues later kinds of work while an earlier one fails or hangs", async () => {
  const lines = [];
  const log = createLogger("warn", { write: (line) => lines.push(JSON.parse(line)) });
  const runtime = await openRuntime(parseSettings(await freshStore()), log);
  const done = [];
  let hangs = 0;
  let id = 0;
  const kind = (queue, due) => ({ queue, due, concurrency: 1, run: async (id) => void done.push(id) });
  const sweeping = runWork(runtime.app, runtime.queues, [
    kind("poll", () => Promise.reject(new Error("a broken query"))),
    kind("draft", () => new Promise(() => hangs++)),
    kind("publish", async () => [{ id: ++id }]),
  ]);
  onTestFinished(async () => {
    runtime.stop();
    await sweeping;
    await runtime.close();
  });

  await expect.poll(() => done).toEqual(expect.arrayContaining([1, 2, 3]));
  expect(hangs).toBe(1);
  expect(lines).toMatchObject([{ msg: "a sweep failed", queue: "poll" }]);
});
