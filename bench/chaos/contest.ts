import { Scope } from "../support/scope.ts";
import { FAULTS } from "./faults.ts";
import { openMarket } from "./market.ts";
import { Supervised } from "./supervised.ts";
import { tally } from "./tally.ts";
import { Traffic } from "./traffic.ts";

const WORKERS = 2;
/** Longer than a freeze followed by a lease, or than the longest backoff of a draft. */
const STALL_SECONDS = 90;

/** Plays the plan against one contestant, on servers of its own, and counts what the marketplaces were left with. */
export async function contest(enter, plan, { interrupted, note, onLine }) {
  const began = performance.now();
  const scope = new Scope(interrupted);
  try {
    const market = await openMarket(scope, plan.items);
    market.stock(plan.backlog);
    const traffic = new Traffic(scope, market);
    const processes = [];
    const supervise = (name, args, env) => {
      processes.push(new Supervised(name, args, env, onLine));
      return scope.own(processes.at(-1));
    };
    const startWorkers = async (args, env) => {
      const workers = [];
      for (let index = 0; index < WORKERS; index++) {
        const proxies = await traffic.settingsFor(() => workers[index]);
        workers.push(supervise(`worker ${index + 1}`, args, { ...env, ...proxies }));
      }
      return workers;
    };

    const contestant = await enter({ scope, plan, market, supervise, startWorkers });
    const faults = plan.faults.map((fault) => {
      const needs = fault.on ? "cases" : FAULTS[fault.kind].needs;
      return { ...fault, applies: !needs || needs in contestant, struck: false };
    });
    const stage = { scope, market, traffic, contestant, note };
    let left = null;
    const stalled = new Error("stalled");
    watchForStall(scope, () => `${market.progress()} ${faults.filter(({ struck }) => struck).length} ${left}`, stalled);
    try {
      await scope.until(() => processes.every(({ running }) => running) || refuseToStart(processes));
      await play(stage, faults);
      note("the faults are over");
      await scope.until(async () => {
        left = await contestant.unsettled();
        return left === 0;
      }, 0.5);
    } catch (error) {
      if (scope.signal.reason !== stalled) throw scope.signal.reason ?? error;
    }

    // Nothing may write while the count is taken.
    await Promise.all(processes.map((process) => process.close()));
    note("counting");
    return {
      ...tally(market.entries, await contestant.records?.()),
      cases: contestant.cases?.(),
      faults,
      stalled: scope.signal.reason === stalled,
      exits: processes.flatMap(({ exits }) => exits),
      seconds: (performance.now() - began) / 1000,
    };
  } finally {
    await scope.close();
  }
}

function refuseToStart(processes) {
  const [exit] = processes.flatMap(({ exits }) => exits);
  if (exit) throw new Error(`The ${exit.name} could not start:\n${exit.words}`);
}

async function play(stage, faults) {
  const { scope, market, note } = stage;
  const lanes = new Map();
  const strikes = [];
  // A store that is still restarting must be up before it can be shut down for good.
  scope.own(strikes, () => Promise.all(strikes));
  for (const fault of faults) {
    const { title, lane, strike } = FAULTS[fault.kind];
    await scope.until(() => market.progress() >= fault.at);
    if (fault.applies) {
      await lanes.get(lane);
      const name = [title, fault.on, fault.marketplace].filter(Boolean).join(", ");
      note(`${Math.round(100 * fault.at)}%: ${name}`);
      const over = strike(stage, fault).then(
        () => Object.assign(fault, { struck: true }),
        (error) => scope.abort(error),
      );
      strikes.push(over);
      if (lane) lanes.set(lane, over);
    }
    market.arrive(fault.arrived);
  }
  await Promise.all(strikes);
  scope.signal.throwIfAborted();
}

function watchForStall(scope, observe, reason) {
  let seen = "";
  let idleSeconds = 0;
  const timer = setInterval(() => {
    const now = observe();
    idleSeconds = now === seen ? idleSeconds + 1 : 0;
    seen = now;
    if (idleSeconds >= STALL_SECONDS) scope.abort(reason);
  }, 1000);
  scope.own(timer, () => clearInterval(timer));
}
