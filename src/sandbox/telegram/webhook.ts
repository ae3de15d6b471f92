import { setTimeout as pause } from "node:timers/promises";
import { z } from "zod";
import { ApiError } from "./api-error.ts";
import { unixNow } from "./chat.ts";
import type { UpdateQueue } from "./updates.ts";

const PORTS = ["", "80", "88", "8443"];
const RETRY_MS = 100;
const ANSWER_MS = 60_000;

export const webhookRequest = z.object({
  url: z
    .url({ protocol: /^https$/, error: "bad webhook: An HTTPS URL must be provided for webhook", abort: true })
    .refine(
      (url) => PORTS.includes(new URL(url).port),
      "bad webhook: Webhook can be set up only on ports 80, 88, 443 or 8443",
    ),
  secret_token: z
    .string()
    .regex(/^[\w-]{1,256}$/, "secret token contains unallowed characters")
    .optional(),
  max_connections: z.int().min(1).max(100).default(40),
  allowed_updates: z.array(z.string()).optional(),
  drop_pending_updates: z.boolean().optional(),
});
type Registration = z.output<typeof webhookRequest>;

/** Posts updates to the bot, and again until each gets a 2xx. */
export class Webhook {
  /** The loopback port behind the HTTPS proxy that the webhook's URL stands for. Nothing is posted anywhere else. */
  port: number | undefined;
  /** How many of the next answers are lost on the way back. */
  answersToLose = 0;
  /** Status 0 means that no answer came. */
  readonly deliveries: { updateId: number; status: number }[] = [];
  #active: { registration: Registration; ended: AbortController } | undefined;
  #lastError: { last_error_date: number; last_error_message: string } | undefined;

  constructor(private readonly updates: UpdateQueue) {}

  set(registration: Registration): void {
    this.delete();
    this.updates.interrupt(new ApiError(409, "Conflict: terminated by setWebhook request"));
    this.updates.allow(registration.allowed_updates);
    this.#active = { registration, ended: new AbortController() };
    void this.#deliver(registration, this.#active.ended.signal);
  }

  delete(): void {
    this.#active?.ended.abort();
    this.#active = undefined;
    this.#lastError = undefined;
  }

  get active(): boolean {
    return this.#active !== undefined;
  }

  info(): object {
    const { url = "", max_connections } = this.#active?.registration ?? {};
    const pending_update_count = this.updates.waiting;
    return { url, has_custom_certificate: false, pending_update_count, max_connections, ...this.#lastError };
  }

  async #deliver(registration: Registration, ended: AbortSignal): Promise<void> {
    while (!ended.aborted) {
      const batch = await this.updates.poll({ offset: 0, limit: registration.max_connections, timeout: 60 }, ended);
      // Several connections promise no order, so the newest goes first.
      const taken = await Promise.all(batch.toReversed().map((update) => this.#post(registration, update, ended)));
      if (taken.includes(false)) await pause(RETRY_MS);
    }
  }

  async #post(
    { url, secret_token }: Registration,
    update: { update_id: number },
    ended: AbortSignal,
  ): Promise<boolean> {
    const status = await this.#answerTo(new URL(url), secret_token, update);
    if (ended.aborted) return false;
    this.deliveries.push({ updateId: update.update_id, status });
    const taken = status >= 200 && status < 300;
    if (taken) this.updates.confirm(update.update_id);
    else {
      const last_error_message = status ? `Wrong response from the webhook: ${status}` : "Connection refused";
      this.#lastError = { last_error_date: unixNow(), last_error_message };
    }
    return taken;
  }

  async #answerTo({ pathname, search }: URL, secret: string | undefined, update: object): Promise<number> {
    if (this.port === undefined) return 0;
    try {
      const response = await fetch(`http://127.0.0.1:${this.port}${pathname}${search}`, {
        method: "POST",
        headers: { "content-type": "application/json", ...(secret && { "x-telegram-bot-api-secret-token": secret }) },
        body: JSON.stringify(update),
        redirect: "manual",
        signal: AbortSignal.timeout(ANSWER_MS),
      });
      await response.arrayBuffer();
      if (this.answersToLose === 0) return response.status;
      this.answersToLose--;
      return 0;
    } catch {
      return 0;
    }
  }
}
