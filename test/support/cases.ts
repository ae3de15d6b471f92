import { createCounters } from "../../src/db/counters.ts";
import { DAY_MS } from "../../src/domain/days.ts";
import { ADAPTERS } from "../../src/marketplaces/registry.ts";

export const daysAgo = (days) => new Date(Date.now() - days * DAY_MS);

export async function rowsOf(pages) {
  const rows = [];
  for await (const page of pages) rows.push(...page);
  return rows;
}

const viaJson = (value) => JSON.parse(JSON.stringify(value ?? null));

/**
 * Opens a shop, and calls its adapter's chats and claims as the use cases do, keeping in memory what they would store.
 * Each step has counters of its own, so that no test waits out a fault.
 */
export async function openCases(server, name, options = {}) {
  const shop = server.openShop({ callsPerSecond: 1000, ...options });
  const credentials = { token: shop.token, clientId: shop.clientId, origin: server.url };
  const { accountId } = await ADAPTERS[name].access({ ...credentials, counters: createCounters() });
  const connect = (changes = {}) =>
    ADAPTERS[name].connect({ ...credentials, accountId, counters: createCounters(), ...changes });

  const from = daysAgo(10);
  const stored = { cursor: null, partial: false, threads: new Map() };
  const unreadable = [];
  const onUnreadable = (row) => unreadable.push(row);

  const refOf = ({ externalId, address, messages }) => ({ externalId, address, last: messages.at(-1) });
  const waits = ({ closed, messages }) =>
    !closed && messages.findLast(({ author }) => author !== "marketplace")?.author === "buyer";

  function store({ messages, address, ...update }) {
    const old = stored.threads.get(update.externalId) ?? { address: {}, messages: [] };
    const added = messages.filter(({ externalId }) => !old.messages.some((one) => one.externalId === externalId));
    stored.threads.set(update.externalId, {
      ...old,
      ...viaJson(update),
      address: viaJson({ ...old.address, ...address }),
      messages: [...old.messages, ...added],
    });
  }

  /** Stops after `pages`, as a poll that is cut short does. Says whether it came to the end. */
  async function poll({ pages = Infinity, adapter = connect() } = {}) {
    const open = [...stored.threads.values()].filter(waits).map(refOf);
    let taken = 0;
    for await (const page of adapter.chats().changes({ cursor: stored.cursor, from, open, onUnreadable })) {
      page.threads.forEach(store);
      Object.assign(stored, { cursor: viaJson(page.cursor), partial: page.partial });
      if (++taken === pages) return false;
    }
    return true;
  }

  const thread = (chat) => stored.threads.get(chat.id);

  async function claims(storedStages = new Map()) {
    return await rowsOf(connect().claims().waiting(storedStages, onUnreadable));
  }

  return {
    shop,
    connect,
    stored,
    unreadable,
    poll,
    thread,
    said: (chat) => thread(chat)?.messages.map(({ author, text }) => `${author}: ${text}`),
    waitingThreads: () => [...stored.threads.values()].filter(waits),
    /** The messages that a look finds beyond the stored ones, or undefined if it leaves the thread out. */
    async news(chat) {
      const [update] = await connect()
        .chats()
        .look([refOf(thread(chat))], stored.cursor);
      const known = new Set(thread(chat).messages.map(({ externalId }) => externalId));
      return update?.messages.filter(({ externalId }) => !known.has(externalId));
    },
    reserveSend: (chat, adapter = connect()) => adapter.chats().reserveSend(refOf(thread(chat))),
    claims,
    lookAtClaim: ({ externalId, address }) =>
      connect()
        .claims()
        .look({ externalId, address: viaJson(address) }),
    reserveDecision: (claim) => connect().claims().reserveDecision(claim),
  };
}
