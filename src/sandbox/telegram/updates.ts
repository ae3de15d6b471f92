import { z } from "zod";
import { ApiError } from "./api-error.ts";

export const pollRequest = z.object({
  offset: z.int().default(0),
  limit: z.int().min(1).max(100).default(100),
  timeout: z.int().min(0).max(86_400).default(0),
  allowed_updates: z.array(z.string()).optional(),
});

type UpdateKind = "message" | "callback_query" | "my_chat_member";

interface Pending {
  id: number;
  kind: UpdateKind;
  body: object;
  expiresAt: number;
  onDelivery?: () => void;
}

export const CALLBACK_RETENTION_MS = 150_000;
const RETENTION_MS = 86_400_000;

/** Updates that the bot has not confirmed yet, and the one poller that may wait for them. */
export class UpdateQueue {
  #pending: Pending[] = [];
  #lastId = 500_000;
  /** Empty means every kind. */
  #allowed: string[] = [];
  #wake: ((conflict?: ApiError) => void) | undefined;

  push(kind: UpdateKind, body: object, onDelivery?: () => void): void {
    if (this.#allowed.length > 0 && !this.#allowed.includes(kind)) return;
    this.#lastId += 1;
    const expiresAt = Date.now() + (kind === "callback_query" ? CALLBACK_RETENTION_MS : RETENTION_MS);
    this.#pending.push({ id: this.#lastId, kind, body, expiresAt, onDelivery });
    this.#wake?.();
  }

  clear(): void {
    this.#pending = [];
  }

  get waiting(): number {
    return this.#pending.length;
  }

  confirm(updateId: number): void {
    this.#pending = this.#pending.filter(({ id }) => id !== updateId);
  }

  /** Left out, the earlier choice stands. */
  allow(kinds?: string[]): void {
    this.#allowed = kinds ?? this.#allowed;
  }

  /** Fails the poll that is waiting. */
  interrupt(conflict: ApiError): void {
    this.#wake?.(conflict);
  }

  async poll(request: z.output<typeof pollRequest>, hungUp: AbortSignal): Promise<{ update_id: number }[]> {
    // It is the earlier poller that gets the error.
    this.interrupt(new ApiError(409, "Conflict: terminated by other getUpdates request"));
    this.allow(request.allowed_updates);
    const live = this.#pending.filter(({ id, expiresAt }) => id >= request.offset && expiresAt > Date.now());
    this.#pending = request.offset < 0 ? live.slice(request.offset) : live;

    if (this.#pending.length === 0 && request.timeout > 0 && !hungUp.aborted) await this.#wait(request.timeout, hungUp);
    if (hungUp.aborted) return [];
    const batch = this.#pending.slice(0, request.limit);
    for (const update of batch) update.onDelivery?.();
    return batch.map(({ id, kind, body }) => ({ update_id: id, [kind]: body }));
  }

  #wait(seconds: number, hungUp: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const wake = (conflict?: ApiError) => {
        clearTimeout(timer);
        hungUp.removeEventListener("abort", stop);
        this.#wake = undefined;
        if (conflict) reject(conflict);
        else resolve();
      };
      const stop = () => wake();
      const timer = setTimeout(stop, seconds * 1000);
      hungUp.addEventListener("abort", stop);
      this.#wake = wake;
    });
  }
}
