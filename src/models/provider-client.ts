import { z } from "zod";
import type { Counters } from "../domain/counters.ts";
import type { Completion, ModelRequest, Outcome } from "../domain/models/calls.ts";
import type { Listing, Model } from "../domain/models/catalogue.ts";
import { withUsage } from "../domain/models/usage.ts";
import { parseJson } from "../domain/text/json.ts";
import { exchange } from "./http.ts";
import { LISTING_READERS } from "./listings.ts";
import { complete } from "./openai-api.ts";
import { completeViaOpenRouter } from "./openrouter.ts";
import type { Provider } from "./providers.ts";
import { RequestForms, type Send } from "./request-forms.ts";
import { Slots, type Waiting } from "./slots.ts";
import { ASYNC_WAIT_SECONDS, completeLater, completeNatively } from "./yandex-native.ts";

const ASYNC_AT_ONCE = 8;
const SYNC_ONLY = { key: "yandex:sync-only", seconds: 3600 };

const listSchema = z.object({ data: z.array(z.unknown()).max(5000) });

/** Runs once a slot is acquired, and decides whether the request is still to be sent. */
type Sender<Result> = (send: () => Promise<Completion>) => Promise<Result>;

/** Makes the calls to one provider, within its concurrency limits. */
export class ProviderClient {
  /** Half the slots of a provider that serves replies, so that they never queue behind a trial. */
  readonly trialsAtOnce: number;
  private readonly slots: Slots;
  private readonly trialSlots: Slots;
  private readonly asyncSlots: Slots;
  private readonly forms = new RequestForms();

  constructor(
    readonly provider: Provider,
    private readonly counters: Counters,
    private readonly timeoutSeconds: number,
  ) {
    const { name, concurrency } = provider;
    const lease = Math.ceil(timeoutSeconds) + 5;
    this.slots = new Slots(counters, name, concurrency, lease);
    this.trialsAtOnce = name === "openrouter" ? concurrency : Math.max(Math.floor(concurrency / 2), 1);
    this.trialSlots = new Slots(counters, `${name}:trials`, this.trialsAtOnce, 2 * lease);
    this.asyncSlots = new Slots(counters, `${name}:async`, ASYNC_AT_ONCE, ASYNC_WAIT_SECONDS + 3 * lease);
  }

  async call<Result extends { outcome: Outcome | "not_sent" }>(
    model: Model,
    request: ModelRequest,
    sender: Sender<Result>,
    { trial = false, ...waiting }: Waiting & { trial?: boolean },
  ): Promise<Result> {
    const { provider, counters, timeoutSeconds } = this;
    const native = model.api === "openai" ? undefined : provider.native;
    const inBestForm = (send: Send) =>
      this.forms.send(model, request, timeoutSeconds, async (asked, ...how) =>
        withUsage(await send(asked, ...how), asked, model),
      );
    if (native && model.api === "async" && (await counters.get(SYNC_ONLY.key)).count === 0) {
      const later = () => sender(() => inBestForm((...sent) => completeLater(native, model, ...sent)));
      const result = await this.asyncSlots.use(later, waiting);
      if (result.outcome !== "no_async") return result;
      await counters.add(SYNC_ONLY.key, SYNC_ONLY.seconds);
    }
    const send = () =>
      provider.name === "openrouter"
        ? completeViaOpenRouter(provider, model, request, timeoutSeconds)
        : inBestForm((...sent) =>
            native ? completeNatively(native, model, ...sent) : complete(provider, model, ...sent),
          );
    const inSlot = () => this.slots.use(() => sender(send), waiting);
    return trial ? this.trialSlots.use(inSlot, { stopping: waiting.stopping }) : inSlot();
  }

  /** The provider's chat models. A list with none is taken for a fault, lest every model seem gone. */
  async list(): Promise<{ listings: Listing[] } | { failure: Outcome }> {
    const { name, url, headers, known } = this.provider;
    const got = await exchange(`${url}/models`, headers, this.timeoutSeconds);
    if (!got.ok) return { failure: got.failure.outcome };
    const rows = parseJson(listSchema, got.body)?.data ?? [];
    const listings = rows.flatMap((row) => LISTING_READERS[name]?.(row, known[0]?.price ?? null) ?? []);
    return listings.length > 0 ? { listings } : { failure: "empty" };
  }
}
