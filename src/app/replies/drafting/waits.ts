// How long trouble with drafting may keep a buyer's words from a person.

import { lastingFlags } from "../../../domain/replies/draft.ts";
import { backoff, secondsSince } from "../../../domain/time.ts";
import type { App } from "../../app.ts";
import type { Composed } from "./compose.ts";

const LONGEST_RETRY_SECONDS = 60;
/** A draft that lacks only its fact check is still useful to a person, so it waits only briefly for an outage. */
const CHECK_WAIT_SECONDS = 10;

interface Step {
  stateSince: Date;
  tries: number;
}

/** Seconds until the next try, or undefined when the time for trying is up. */
export function waitAfterFault({ options }: App, { stateSince, tries }: Step, longest = Number.POSITIVE_INFINITY) {
  const left = Math.min(options.modelWaitMinutes * 60, longest) - secondsSince(stateSince);
  return left > 0 ? Math.min(backoff(tries, LONGEST_RETRY_SECONDS), left) : undefined;
}

/** The same for a draft that may have met an outage. One that needs a person anyway goes at once. */
export function waitForModels(app: App, step: Step, { text, flags, outage }: Composed): number | undefined {
  if (!outage || lastingFlags(flags).length > 0) return undefined;
  return waitAfterFault(app, step, text === null ? undefined : CHECK_WAIT_SECONDS);
}
