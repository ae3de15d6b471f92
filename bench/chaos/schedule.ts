import { MARKETPLACES } from "../../src/domain/marketplace.ts";
import { seeded } from "../support/random.ts";
import { writeItems } from "./buyers.ts";
import { writeCases } from "./cases/buyers.ts";

const KILLS_AT_STEPS = ["killReading", "killUnforwarded", "killUnanswered", "killAnswered", "killReadingBack"];
const BAD_ANSWERS = ["disconnect", "errorAfterWrite", "throttle"];
const OUTAGES = ["redisEmptied", "redisRestarted", "postgresRestarted", "telegramDown", "laggingReads"];

const anywhere = (...kinds) => kinds.map((kind) => ({ kind }));
const onEach = (...kinds) => kinds.flatMap((kind) => MARKETPLACES.map((marketplace) => ({ kind, marketplace })));
const on = (kind, faults) => faults.map((fault) => ({ ...fault, on: kind }));
const AT_WRITES = ["killUnforwarded", "killUnanswered", ...BAD_ANSWERS];

/** Each round is shuffled by the seed. Chats and claims, and the faults aimed at their writes, are spread up to `lastAt`. */
export const FORMS = {
  // Ordered so that the long waits overlap: leases run out while the later rounds are played.
  short: {
    items: 300,
    rounds: [
      anywhere("killUnforwarded", "killUnanswered", "killAnswered"),
      anywhere("freezeSending"),
      anywhere("killReading", "killReadingBack", "killAtRandom", ...BAD_ANSWERS, ...OUTAGES),
      anywhere("modelsDown"),
    ],
    cases: {
      sets: 1,
      lastAt: 0.2,
      faults: [...on("chat", anywhere("errorAfterWrite", "disconnect")), ...on("claim", anywhere("killUnforwarded"))],
    },
  },
  full: {
    items: 2000,
    rounds: [
      [
        ...onEach(...KILLS_AT_STEPS.slice(0, 2), ...BAD_ANSWERS),
        ...anywhere("freezeSending", "killAtRandom", "killAtRandom", "modelsDown", ...OUTAGES),
      ],
      [
        ...onEach(...KILLS_AT_STEPS.slice(2), ...BAD_ANSWERS),
        ...anywhere("freezeAtRandom", "killAtRandom", "killAtRandom", "killBot", "postgresCrashed"),
        ...anywhere("redisEmptied", "redisRestarted", "laggingReads"),
      ],
    ],
    cases: {
      sets: 18,
      lastAt: 0.8,
      faults: ["chat", "claim"].flatMap((kind) => on(kind, [...onEach(...AT_WRITES), ...anywhere("freezeSending")])),
    },
  },
};

const BACKLOG_SHARE = 0.3;
/** Stays well behind the arrivals, so that replies which wait for a lease or a person cannot hold up the schedule. */
const LAST_FAULT_AT = 0.8;
/** With fewer, a fault may find no call to strike. */
export const fewestItems = (form) => 15 * form.rounds.flat().length;

/**
 * A fault is due `at` a share of the replies written, not at a time, so contestants of any speed meet the same ones.
 * Each brings new items with it, so that there is work for it to strike.
 */
export function plan(form, seed, itemCount) {
  const random = seeded(seed);
  const faults = form.rounds.flatMap(random.shuffled).map((fault) => ({ ...fault, chance: random.next() }));
  const items = writeItems(random, itemCount);
  const arrivedBy = (step) => Math.round(itemCount * (BACKLOG_SHARE + ((1 - BACKLOG_SHARE) * step) / faults.length));
  const onReplies = faults.map((fault, index) => ({
    ...fault,
    at: (LAST_FAULT_AT * (index + 1)) / faults.length,
    arrived: arrivedBy(index + 1),
  }));
  const onCases = random
    .shuffled(form.cases.faults)
    .map((fault, index, all) => ({ ...fault, at: (form.cases.lastAt * index) / all.length, arrived: 0 }));
  return {
    items,
    cases: writeCases(random, form.cases),
    backlog: arrivedBy(0),
    faults: [...onReplies, ...onCases].sort((a, b) => a.at - b.at),
  };
}
