import { passOn, startProxy } from "../support/proxy.ts";
import { twist } from "./cases/buyers.ts";

const WRITES = {
  wildberries: ({ method, url }) => method !== "GET" && /\/(feedbacks\/answer|questions)$/.test(url.pathname),
  ozon: ({ url }) => url.pathname.endsWith("/create"),
  yandex_market: ({ url }) => url.pathname.endsWith("/update"),
};

const CASE_WRITES = {
  chat: /\/(seller|send|chats)\/message$/,
  claim: /\/(v1\/claim|action\/set|decision\/submit)$/,
};

/** Which step of publishing a call is, as far as the wire shows: `write`, `read`, `readBack`, or else `poll`. */
function stepOf(marketplace, call, entry) {
  if (WRITES[marketplace](call)) return "write";
  // Wildberries is asked about a batch by its dates, and a poll has no end date.
  const query = call.url.searchParams;
  if (marketplace === "wildberries" && query.has("dateTo")) {
    return query.get("isAnswered") === "true" ? "readBack" : "read";
  }
  if (entry?.fate !== "answer") return "poll";
  return entry.item.replies.length > 0 ? "readBack" : "read";
}

/** The workers' calls to the marketplaces. Each worker has its own proxies, so a trap knows whom it has caught. */
export class Traffic {
  #traps = [];

  constructor(scope, market) {
    Object.assign(this, { scope, market });
  }

  /** The settings that send a worker's calls through here. */
  async settingsFor(workerOf) {
    const settings = {};
    for (const { marketplace, setting, url } of this.market.sites) {
      const proxy = await startProxy(url, (call) => this.#handle(call, marketplace, workerOf()));
      settings[setting] = this.scope.own(proxy).url;
    }
    return settings;
  }

  /** Resolves with the next call that matches. It goes no further unless the catcher forwards it. */
  catch(matches) {
    const { signal } = this.scope;
    return new Promise((spring, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(signal.reason));
      this.#traps.push({ matches, spring });
    });
  }

  #handle(call, marketplace, worker) {
    const kind = Object.keys(CASE_WRITES).find((one) => CASE_WRITES[one].test(call.url.pathname));
    const written = kind && this.market.cases.find(kind, marketplace, call);
    if (written) twist(written, "beforeWrite");
    if (this.#traps.length === 0 || !worker.running) return passOn(call);
    const entry = `${call.url.search} ${call.body}`
      .match(/[\w-]+/g)
      ?.map((word) => this.market.find(marketplace, word))
      .find(Boolean);
    // The step of a write on a chat or a claim is named after its kind.
    const known = {
      ...call,
      marketplace,
      worker,
      entry: written ?? entry,
      step: kind ?? stepOf(marketplace, call, entry),
    };
    const index = this.#traps.findIndex(({ matches }) => matches(known));
    return index < 0 ? passOn(call) : this.#traps.splice(index, 1)[0].spring(known);
  }
}
