// Buyers who chat and make claims, and colleagues who work in the cabinet.
import { MARKETPLACES } from "../../../src/domain/marketplace.ts";
import { PRODUCTS } from "../buyers.ts";

const QUESTIONS = ["Какая мощность?", "Какой вес?", "Крышка плохо закрывается.", "Где взять новый фильтр?"];
/** Longer than the pause that ends a burst, so that a lone message is drafted at once. */
const BACKDATED_MS = 10_000;
/** A case that was opened for a fault may be held up by another, so more follow. */
const PROVOKE_EVERY_SECONDS = 20;
const CABINET_REFUNDS = { wildberries: "autorefund1", ozon: "1001", yandex_market: "FAST_REFUND_MONEY" };

/** Each text names its case and its place, which is how the tally knows what a person had read. */
function say({ shop, item, number }, more) {
  const text = `${QUESTIONS[number % QUESTIONS.length]} Тема ${number}, часть ${item?.messages.length ?? 0}.`;
  return item ? shop.chats.write(item, { text, ...more }) : shop.chats.open({ text, ...more });
}
export const numberIn = (text) => Number(/Тема (\d+)/.exec(text)?.[1]);
export const lastPartIn = (text) => Number([...text.matchAll(/часть (\d+)/g)].at(-1)?.[1]);

const isAnswered = ({ item }) => item.messages.some(({ from }) => from === "api");

/**
 * `script` runs from the case's opening, `beforeApproval` once a person has read it and before they act, and `beforeWrite`
 * while the first send is on its way. `fate` is what people do first, if they don't simply answer or decide.
 */
const SORTS = {
  chat: {
    plain: {},
    burst: {
      fresh: true,
      async script(entry, scope) {
        for (const seconds of [1, 3]) {
          await scope.pause(seconds * entry.chance);
          say(entry);
        }
      },
    },
    again: {
      fate: "repeat",
      async script(entry, scope) {
        await scope.until(() => isAnswered(entry), 0.2);
        say(entry);
      },
    },
    interrupts: { beforeApproval: (entry) => say(entry) },
    crosses: { beforeWrite: (entry) => say(entry) },
    cabinet: { beforeApproval: ({ shop, item }) => shop.chats.write(item, { from: "cabinet", text: "Уже помогаем." }) },
    undone: { fate: "undo" },
    skipped: { fate: "skip" },
    returns: {
      fate: "skip",
      async script(entry, scope) {
        await scope.until(() => entry.acts.some(({ taken }) => taken !== false), 0.2);
        say(entry);
      },
    },
    left: { fate: "leave" },
  },
  claim: {
    plain: {},
    changes: { beforeApproval: ({ item }) => Object.assign(item, { price: item.price + 500 }) },
    withdrawn: { beforeApproval: ({ item }) => Object.assign(item, { withdrawn: true }) },
    cabinet: {
      beforeApproval(entry) {
        entry.shop.claims.decideInCabinet(entry.item, CABINET_REFUNDS[entry.shop.marketplace]);
        entry.decidedInCabinet = true;
      },
    },
    undone: { fate: "undo" },
    left: { fate: "leave" },
  },
};

/** A set has each sort once, and any three sets have it on every marketplace. Each case is opened `at` a share of the run. */
export function writeCases(random, { sets, lastAt }) {
  const sorts = Object.entries(SORTS).flatMap(([kind, some]) => Object.keys(some).map((sort) => ({ kind, sort })));
  const marketplaces = random.shuffled(MARKETPLACES);
  const all = Array.from({ length: sets }, (_, set) =>
    random.shuffled(
      sorts.map((sort, index) => ({ ...sort, marketplace: marketplaces[(set + index) % marketplaces.length] })),
    ),
  ).flat();
  return all.map((planned, index) => ({ ...planned, chance: random.next(), at: (lastAt * index) / all.length }));
}

export class CaseBuyers {
  /** `acts` holds what people did on each. */
  entries = [];
  /** Scripts that have more to write. */
  busy = 0;

  constructor(scope, shops) {
    Object.assign(this, { scope, shops });
  }

  play(planned, progress) {
    this.#run(async () => {
      for (const one of planned) {
        await this.scope.until(() => progress() >= one.at);
        this.#open(one);
      }
    });
  }

  /** Opens plain cases until `caught` settles, so that a fault has a write to strike. */
  provoke(kind, marketplace, caught) {
    const open = () => this.#open({ kind, sort: "plain", marketplace, chance: 0 });
    open();
    const timer = setInterval(open, PROVOKE_EVERY_SECONDS * 1000);
    return caught.finally(() => clearInterval(timer));
  }

  /** The chat or claim that a write is for. */
  find(kind, marketplace, { url, body }) {
    const words = new Set(`${url.pathname} ${url.search} ${body}`.match(/[\w-]+/g));
    return this.entries.find(
      (entry) =>
        entry.kind === kind && entry.shop.marketplace === marketplace && words.has(entry.item.id.split(":").at(-1)),
    );
  }

  #open({ kind, sort, marketplace, chance }) {
    const number = this.entries.length;
    const shops = this.shops.filter((shop) => shop.marketplace === (marketplace ?? shop.marketplace));
    const { script, fresh, ...twists } = SORTS[kind][sort];
    const entry = { kind, sort, number, chance, shop: shops[number % shops.length], acts: [], ...twists };
    const productId = PRODUCTS[number % PRODUCTS.length].id;
    entry.item =
      kind === "chat"
        ? say(entry, { productId, createdAt: new Date(Date.now() - (fresh ? 0 : BACKDATED_MS)) })
        : entry.shop.claims.open({ productId, text: `Чайник протекает. Тема ${number}.` });
    this.entries.push(entry);
    if (script) this.#run(() => script(entry, this.scope));
  }

  #run(script) {
    this.busy++;
    script().then(
      () => this.busy--,
      (error) => this.scope.abort(error),
    );
  }
}

/** Plays a case's twist, the first time only. */
export function twist(entry, moment) {
  entry[moment]?.(entry);
  entry[moment] = undefined;
}
