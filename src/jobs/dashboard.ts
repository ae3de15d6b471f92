import { createBullBoard } from "@bull-board/api";
import { BullMQAdapter } from "@bull-board/api/bullMQAdapter";
import { HonoAdapter } from "@bull-board/hono";
import { serveStatic } from "@hono/node-server/serve-static";
import type { Queue } from "bullmq";
import { Hono } from "hono";
import { QUEUE_NAMES } from "../app/app.ts";
import type { Queues } from "./queues.ts";

/** Bull Board over every queue. It is read-only: a job holds nothing to mend, and a paused queue would stop replies. */
export function dashboard(queues: Queues, path: string): Hono {
  const serverAdapter = new HonoAdapter(serveStatic).setBasePath(path);
  createBullBoard({
    queues: QUEUE_NAMES.map((name) => new BullMQAdapter(queues.producer(name) as Queue, { readOnlyMode: true })),
    serverAdapter,
    // Bull Board finds workers by their connections, and would show none on the embedded store.
    options: { uiConfig: { boardTitle: "Otklik", showWorkers: false } },
  });
  return new Hono().route(path, serverAdapter.registerPlugin());
}
