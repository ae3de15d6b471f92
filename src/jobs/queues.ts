import { createPostgresBackend, type JobsOptions, Queue, Worker, type WorkerOptions, withBackend } from "bullmq";
import { throttle } from "es-toolkit";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { z } from "zod";
import type { App, QueueName, Wakeup } from "../app/app.ts";

type QueueAddress = { redis: Redis; prefix: string } | { socketDir: string };

interface Closable {
  on(event: "error", listener: (error: Error) => void): unknown;
  close(force?: boolean): Promise<void>;
}

interface Producer extends Closable {
  addBulk(jobs: { name: string; data: { id: number }; opts: JobsOptions }[]): Promise<unknown>;
}

type Processor = (job: { data: unknown }) => Promise<void>;
type Tuning = Omit<WorkerOptions, "connection">;

/** BullMQ on Redis, or on the embedded Postgres when there is no Redis. */
function backendAt(address: QueueAddress) {
  if ("redis" in address) {
    const options = { connection: address.redis, prefix: address.prefix };
    return {
      producer: (name: string): Producer => new Queue(name, options),
      worker: (name: string, run: Processor, tuning: Tuning): Closable =>
        new Worker(name, run, { ...options, ...tuning }),
    };
  }
  const embedded = withBackend(createPostgresBackend);
  const connection = { host: address.socketDir, port: 5432, user: "postgres", database: "postgres", ssl: false };
  // A job that a power cut loses is queued again by the sweep, so its commit need not wait for the disk.
  const options = { connection: { ...connection, options: "-c synchronous_commit=off", migrate: true, max: 2 } };
  return {
    producer: (name: string): Producer => new embedded.Queue(name, options),
    worker: (name: string, run: Processor, tuning: Tuning): Closable =>
      new embedded.Worker(name, run, { ...options, ...tuning }),
  };
}

/** Empties the embedded store's queues. Only for a service that has just opened it: the sweep queues what is due. */
export async function dropEmbeddedJobs(db: App["db"]): Promise<void> {
  await db.execute(`do $$ begin
    if to_regclass('bullmq.job') is not null then
      delete from bullmq.dedup_next; delete from bullmq.dedup; delete from bullmq.job;
    end if;
  end $$`);
}

const jobSchema = z.object({ id: z.number().int() });

/** A dead worker's job runs again within about 15 seconds. Every handler bears being run twice. */
const RECOVERY = { lockDuration: 10_000, stalledInterval: 3_000, maxStalledCount: 1_000 };

/** The priority is capped, or a job queued far back in its shop's line would be overtaken again and again. */
const priorityOf = (place: number) => Math.min(Math.ceil(Math.log2(place + 1)), 5);

/** Jobs are only wake-ups that carry an id: the work itself, and its retries, are rows in Postgres. */
export class Queues {
  private readonly backend: ReturnType<typeof backendAt>;
  private readonly producers = new Map<QueueName, Producer>();
  private readonly workers: Closable[] = [];

  constructor(
    address: QueueAddress,
    private readonly log: Logger,
  ) {
    this.backend = backendAt(address);
  }

  /** A row has at most one job running. With `again`, one more run follows a job that is running now. */
  async add(queue: QueueName, wakeups: readonly Wakeup[], again: boolean): Promise<void> {
    if (wakeups.length === 0) return;
    await this.producer(queue).addBulk(
      wakeups.map(({ id, place }) => ({
        name: queue,
        data: { id },
        opts: {
          deduplication: { id: `row${id}`, keepLastIfActive: again },
          priority: place && priorityOf(place),
          removeOnComplete: true,
          removeOnFail: true,
        },
      })),
    );
  }

  producer(queue: QueueName): Producer {
    const producer = this.producers.get(queue) ?? this.watched(queue, this.backend.producer(queue));
    this.producers.set(queue, producer);
    return producer;
  }

  consume(queue: QueueName, concurrency: number, run: (id: number) => Promise<void>): void {
    const process: Processor = async (job) => {
      const { id } = jobSchema.parse(job.data);
      // A failed job would store its error, which can hold a buyer's words, in Redis.
      await run(id).catch((err) => this.log.error({ queue, id, err }, "a job failed, and stays due"));
    };
    this.workers.push(this.watched(queue, this.backend.worker(queue, process, { concurrency, ...RECOVERY })));
  }

  /** Lets running jobs finish. */
  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close()));
    await Promise.all([...this.producers.values()].map((producer) => producer.close()));
  }

  private watched<Part extends Closable>(queue: QueueName, part: Part): Part {
    const report = (err: Error) => this.log.warn({ queue, err }, "the queue store failed");
    // An outage fails every running job's lock renewal, many times a second.
    part.on("error", throttle(report, 5000, { edges: ["leading"] }));
    return part;
  }
}
