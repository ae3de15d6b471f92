import type { QueueName, Wakeup } from "./app.ts";

/** One kind of background work. It stays due until `run` commits, and `run` is safe to repeat. */
export interface Work {
  queue: QueueName;
  concurrency: number;
  /** How often to look for it, when not at every sweep. A wake-up starts it at once all the same. */
  everySeconds?: number;
  due(): Promise<Wakeup[]>;
  run(id: number): Promise<void>;
}
