import { createHash } from "node:crypto";
import { appendFileSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Receipts, ReviewRow } from "../domain/review-files.ts";
import type { Ledger } from "../models/gateway.ts";

/** How long a stop waits for the answers that are already being paid for. */
const STOP_SECONDS = 5;

const savedRow = z.object({
  row: z.string(),
  receipts: z.object({
    answers: z.record(z.string(), z.object({ answer: z.string(), model: z.string() })),
    cost: z.number(),
    estimated: z.boolean().optional(),
  }),
});

interface RowAccount {
  receipts: Receipts;
  ledger: Omit<Ledger, "recall">;
}

/** For a run that can't be resumed. */
export const unsaved = (): RowAccount => ({
  receipts: { answers: {}, cost: 0 },
  ledger: { open: async () => async () => {} },
});

/**
 * The models' answers for one `draft --out`, kept in a file beside the output until that is written. A row's answers
 * are used again only for the same row under the same settings, and each only for the very prompt that it answered.
 */
export class PaidAnswers {
  /** The rows that took up an earlier run's answers, and what those had cost, in nanoroubles. */
  readonly resumed = { rows: 0, cost: 0 };
  readonly #seen = new Map<string, number>();
  readonly #calls = new Set<Promise<void>>();
  #stopping = false;

  private constructor(
    readonly path: string,
    private readonly settings: string,
    private readonly saved: Map<string, Receipts>,
  ) {}

  static async open(out: string, settings: unknown): Promise<PaidAnswers> {
    const path = `${out}.progress`;
    const text = await readFile(path, "utf8").catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT") throw error;
      return "";
    });
    const saved = new Map<string, Receipts>();
    for (const line of text.split("\n")) {
      try {
        const { row, receipts } = savedRow.parse(JSON.parse(line));
        saved.set(row, receipts);
      } catch {
        // A line that was cut off is paid for again.
      }
    }
    return new PaidAnswers(path, JSON.stringify(settings), saved);
  }

  /** What this row has paid for, and the ledger that saves each further answer. Call it in the rows' order. */
  forRow({ message, unread }: ReviewRow): RowAccount {
    const content = createHash("sha256")
      .update(JSON.stringify([this.settings, message, unread]))
      .digest("base64url");
    // Rows that read alike are each paid for, so each has its own cost.
    const nth = (this.#seen.get(content) ?? 0) + 1;
    this.#seen.set(content, nth);
    const row = `${content} ${nth}`;
    const receipts = this.saved.get(row) ?? { answers: {}, cost: 0 };
    if (this.saved.has(row)) {
      this.resumed.rows++;
      this.resumed.cost += receipts.cost;
    }
    return { receipts, ledger: { open: () => this.#openCall(() => this.#save(row, receipts)) } };
  }

  /** Synchronous, so that no exit comes between an answer and its line. */
  #save(row: string, receipts: Receipts): void {
    if (receipts.cost === 0 && Object.keys(receipts.answers).length === 0) return;
    appendFileSync(this.path, `\n${JSON.stringify({ row, receipts })}`, { mode: 0o600 });
  }

  async #openCall(save: () => void): Promise<() => Promise<void>> {
    // The process is about to exit, so the call is never made.
    if (this.#stopping) await new Promise(() => {});
    let ended = () => {};
    const call = new Promise<void>((resolve) => {
      ended = resolve;
    });
    this.#calls.add(call);
    return async () => {
      this.#calls.delete(call);
      save();
      ended();
    };
  }

  /** On Ctrl-C, makes no more calls, keeps the answers that are on their way, and exits. */
  stopOnSignals(): void {
    for (const signal of ["SIGINT", "SIGTERM"] as const) {
      process.once(signal, async () => {
        this.#stopping = true;
        console.error(`Stopping. What was paid for is kept in ${this.path}: run the same command to go on.`);
        await Promise.race([Promise.all(this.#calls), sleep(STOP_SECONDS * 1000)]);
        process.exit(128 + constants.signals[signal]);
      });
    }
  }

  discard(): Promise<void> {
    return rm(this.path, { force: true });
  }
}
