import { Redis } from "ioredis";
import { SEND_LEASE_SECONDS } from "../../src/db/queries/apply-event.ts";
import { passOn } from "../support/proxy.ts";
import { stubbornModel } from "./buyers.ts";

const FROZEN_SECONDS = SEND_LEASE_SECONDS + 5;
const STORE_DOWN_SECONDS = 2;
/** Counted from the first call that an outage has struck. */
const OUTAGE_SECONDS = 5;
const THROTTLED = [420, 429];

/**
 * The next call at this step. A contestant that never takes the step is caught at a poll instead. A fault that is `on`
 * a chat or a claim catches the next write on one.
 */
function next({ traffic, market, contestant }, { marketplace, on }, step) {
  const wanted = on ?? (step === "write" || contestant.readsItems ? step : "poll");
  const caught = traffic.catch(
    (call) => call.step === wanted && (marketplace ?? call.marketplace) === call.marketplace,
  );
  return on ? market.cases.provoke(on, marketplace, caught) : caught;
}

/** Catches writes until the marketplace accepts one, whose answer the worker has not yet heard. */
async function landedWrite(stage, fault) {
  for (;;) {
    const call = await next(stage, fault, "write");
    const answer = await call.forward();
    if (answer.status < 300 && call.worker.running) return { ...call, answer };
    call.respond(answer);
  }
}

const killAt = (step) => async (stage, fault) => {
  const call = await next(stage, fault, step);
  await call.worker.kill();
  call.drop();
};

/** Acts in the same tick as it chooses, so that two faults never take one worker. */
async function atRandom({ scope, contestant }, { chance }, act) {
  await scope.pause(chance);
  for (;;) {
    const running = contestant.workers.filter((worker) => worker.running);
    if (running.length > 0) return act(running[Math.floor(chance * 1000) % running.length]);
    await scope.pause(0.1);
  }
}

const restart =
  (store, signal) =>
  async ({ scope, contestant }) => {
    await contestant[store].stop(signal);
    await scope.pause(STORE_DOWN_SECONDS);
    await contestant[store].start();
  };

/**
 * `strike` resolves once the fault has met a real call or process, and is over. `needs` names a part that a contestant
 * may lack. Faults with the same `lane` never overlap; all others may.
 */
export const FAULTS = {
  killAtRandom: {
    title: "kill -9 at random",
    strike: (stage, fault) => atRandom(stage, fault, (worker) => worker.kill()),
  },
  killReading: { title: "kill -9 in the read before sending", strike: killAt("read") },
  killUnforwarded: { title: "kill -9 with the write not delivered", strike: killAt("write") },
  killUnanswered: {
    title: "kill -9 with the write unanswered",
    async strike(stage, fault) {
      const call = await landedWrite(stage, fault);
      await call.worker.kill();
      call.drop();
    },
  },
  killAnswered: {
    title: "kill -9 with the write just answered",
    async strike(stage, fault) {
      const call = await landedWrite(stage, fault);
      call.respond(call.answer);
      await call.worker.kill();
    },
  },
  killReadingBack: { title: "kill -9 in the read-back", strike: killAt("readBack") },
  killBot: {
    title: "kill -9 of the bot",
    needs: "bot",
    async strike({ scope, contestant: { bot } }) {
      await scope.until(() => bot.running);
      await bot.kill();
    },
  },

  freezeSending: {
    title: `frozen ${FROZEN_SECONDS} s in mid-send`,
    lane: "freeze",
    async strike(stage, fault) {
      const call = await next(stage, fault, "write");
      const resume = call.worker.freeze();
      await stage.scope.pause(FROZEN_SECONDS);
      // The worst order: the write lands only after the others have had time to find it absent.
      await passOn(call);
      resume();
    },
  },
  freezeAtRandom: {
    title: `frozen ${FROZEN_SECONDS} s at random`,
    lane: "freeze",
    async strike(stage, fault) {
      const resume = await atRandom(stage, fault, (worker) => worker.freeze());
      await stage.scope.pause(FROZEN_SECONDS);
      resume();
    },
  },

  redisEmptied: {
    title: "Redis emptied",
    lane: "redis",
    async strike({ contestant }) {
      const client = new Redis(contestant.redis.url, { retryStrategy: null });
      await client.flushall().finally(() => client.disconnect());
    },
  },
  redisRestarted: { title: "Redis restarted empty", lane: "redis", strike: restart("redis", "SIGKILL") },
  postgresRestarted: { title: "Postgres restarted", needs: "postgres", lane: "postgres", strike: restart("postgres") },
  postgresCrashed: {
    title: "Postgres crashed",
    needs: "postgres",
    lane: "postgres",
    strike: restart("postgres", "SIGQUIT"),
  },

  disconnect: {
    title: "write accepted, then disconnected",
    strike: async (stage, fault) => (await landedWrite(stage, fault)).drop(),
  },
  errorAfterWrite: {
    title: "5xx after a write",
    strike: async (stage, fault) => (await landedWrite(stage, fault)).respond({ status: 502, body: "Bad Gateway" }),
  },
  throttle: {
    title: "throttling",
    async strike(stage, fault) {
      const call = await next(stage, fault, "write");
      const { shop } = call.entry;
      const before = shop.calls.length;
      shop.fail({ on: "write", fault: "throttle" });
      shop.fail({ on: "read", fault: "throttle" });
      await passOn(call);
      await stage.scope.until(() => shop.calls.slice(before).some(({ status }) => THROTTLED.includes(status)));
    },
  },
  laggingReads: {
    title: "lagging reads",
    lane: "lag",
    async strike(stage, fault) {
      const { scope, market } = stage;
      const hides = (shop) => shop.items().some((item) => shop.readableReplies(item).length < item.replies.length);
      for (const shop of market.shops) shop.readLagMs = Number.POSITIVE_INFINITY;
      const { marketplace } = await scope.until(() => market.shops.find(hides));
      await passOn(await next(stage, { ...fault, marketplace }, "readBack"));
      await scope.pause(OUTAGE_SECONDS);
      for (const shop of market.shops) shop.readLagMs = 0;
    },
  },

  modelsDown: {
    title: "both model vendors down",
    needs: "models",
    lane: "models",
    async strike({ scope, contestant: { models } }) {
      const refused = new Set();
      models.script = ({ provider }) => {
        refused.add(provider);
        return { status: 503 };
      };
      await scope.until(() => refused.size === 2);
      await scope.pause(OUTAGE_SECONDS);
      models.script = stubbornModel;
    },
  },
  telegramDown: {
    title: "Telegram down",
    needs: "telegram",
    lane: "telegram",
    async strike({ scope, contestant: { telegram } }) {
      const before = telegram.calls.length;
      telegram.fail({ fault: "error", times: Number.POSITIVE_INFINITY });
      await scope.until(() => telegram.calls.slice(before).some(({ status }) => status === 502));
      await scope.pause(OUTAGE_SECONDS);
      telegram.clearFaults();
    },
  },
};
