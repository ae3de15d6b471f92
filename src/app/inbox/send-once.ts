// The one protocol for a reply, a chat's message and a claim's decision: read, commit an attempt, send once, read back.

import { SEND_LEASE_SECONDS } from "../../db/queries/apply-event.ts";
import { shorten } from "../../domain/text/shorten.ts";
import { secondsSince } from "../../domain/time.ts";
import { MarketplaceError, type SendResult } from "../../marketplaces/marketplace.ts";

/** With the lease added, a send begins within a minute of the read that it rests on. */
const READ_LIFE_SECONDS = 60 - SEND_LEASE_SECONDS;

export const isFresh = (readAt: Date) => secondsSince(readAt) <= READ_LIFE_SECONDS;

interface Attempt<Recorded> {
  /** Commits the right to send, and gives the attempt's id. Undefined when there is no such right any more. */
  open(): Promise<number | undefined>;
  send(): Promise<SendResult>;
  record(attemptId: number, result: SendResult): Promise<Recorded>;
}

/** Undefined when nothing was sent. If the process dies, the attempt stays open, and only a read-back ends it. */
export async function sendOnce<Recorded>({ open, send, record }: Attempt<Recorded>) {
  const began = new Date();
  const attemptId = await open();
  if (attemptId === undefined) return undefined;
  if (secondsSince(began) > SEND_LEASE_SECONDS) {
    // This worker was frozen, and what it knew about the item is too old to act on.
    await record(attemptId, { outcome: "not_sent", error: new MarketplaceError("unavailable", "The read is too old") });
    return undefined;
  }
  const result = await send();
  return { result, recorded: await record(attemptId, result) };
}

export const outcomeOf = ({ outcome }: SendResult) => (outcome === "too_early" ? "not_sent" : outcome);

const LONGEST_QUOTE = 200;

/** As much of a marketplace's words as a flag keeps. */
export const quoted = (text: string) => shorten(text, LONGEST_QUOTE);
