import { badRequest } from "./api-error.ts";
import { CALLBACK_RETENTION_MS, type UpdateQueue } from "./updates.ts";

export interface CallbackAnswer {
  text?: string;
  showAlert: boolean;
}

/** Undocumented; people report 5 to 20 seconds. */
const ANSWER_DEADLINE_MS = 20_000;

/** Button presses whose spinner is still turning. */
export class Taps {
  readonly #open = new Map<string, (outcome: CallbackAnswer | Error) => void>();
  #lastId = 0;

  constructor(readonly updates: UpdateQueue) {}

  /** Rejects if the bot doesn't answer in time. */
  press(query: object): Promise<CallbackAnswer> {
    this.#lastId += 1;
    const id = String(this.#lastId);
    const answer = new Promise<CallbackAnswer>((resolve, reject) => {
      const expireIn = (ms: number) =>
        setTimeout(() => this.#open.get(id)?.(new Error("The bot did not answer the tap")), ms).unref();
      let timer = expireIn(CALLBACK_RETENTION_MS);
      this.#open.set(id, (outcome) => {
        clearTimeout(timer);
        this.#open.delete(id);
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      });
      this.updates.push("callback_query", { id, ...query }, () => {
        clearTimeout(timer);
        timer = expireIn(ANSWER_DEADLINE_MS);
      });
    });
    // A caller may tap and not wait for the answer.
    answer.catch(() => {});
    return answer;
  }

  answer(id: string, answer: CallbackAnswer): void {
    const settle = this.#open.get(id);
    if (!settle) throw badRequest("query is too old and response timeout expired or query ID is invalid");
    settle(answer);
  }

  abandon(): void {
    for (const settle of this.#open.values()) settle(new Error("Telegram closed before the bot answered the tap"));
  }
}
