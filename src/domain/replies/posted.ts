import type { State } from "./lifecycle.ts";
import { isSameWording } from "./quotes.ts";

/** A seller's reply as the marketplace shows it. */
export interface PostedReply {
  /** Null where the marketplace gives replies no id. */
  id: string | null;
  text: string;
  status: "published" | "moderation" | "rejected";
  /** Whether another text can take its place. */
  editable: boolean;
  /** The marketplace does not say whose it is, so it may be a buyer's. */
  authorUnknown?: boolean;
}

/** A send of ours that may have landed. */
export interface Sent {
  text: string;
  postedId: string | null;
}

type Verdict =
  | { type: "confirmed" | "moderation_seen" | "rejected" | "answered_elsewhere"; posted: PostedReply }
  | { type: "absent" };

interface Tracked {
  state: State;
  revision: number;
  approvedRevision: number | null;
  postedText: string | null;
}

/** The text last seen on the marketplace, in the states where it supersedes the newest draft. Otherwise null. */
export function standingText({ state, revision, approvedRevision, postedText }: Tracked): string | null {
  // An earlier send can surface while a newer draft waits, and then that draft was never sent.
  const draftUnsent = state === "submitted" && approvedRevision !== revision;
  return state === "published" || state === "answered_elsewhere" || draftUnsent ? postedText : null;
}

/** The earlier reply whose place a new one must take: the one being corrected, or else a rejected one. */
export function replyToReplace(posted: readonly PostedReply[], correctedText: string | null): PostedReply | undefined {
  return (
    posted.find(({ text, status }) => text === correctedText && status !== "rejected") ??
    posted.findLast(({ status, authorUnknown }) => status === "rejected" && !authorUnknown)
  );
}

/** What the replies under an item say about our sends, given oldest first. A reply being corrected does not count. */
export function verdictOn(all: readonly PostedReply[], sends: readonly Sent[], correctedText: string | null): Verdict {
  const posted = all.filter(({ text }) => text !== correctedText);
  const cameFrom = (reply: PostedReply, sent: Sent) =>
    reply.id !== null && sent.postedId !== null ? reply.id === sent.postedId : isSameWording(reply.text, sent.text);

  const live = posted.filter((reply) => reply.status !== "rejected");
  const ours = live.find((reply) => sends.some((sent) => cameFrom(reply, sent)));
  if (ours) return { type: ours.status === "published" ? "confirmed" : "moderation_seen", posted: ours };
  const other = live.find(({ authorUnknown }) => !authorUnknown);
  if (other) return { type: "answered_elsewhere", posted: other };

  // The rejection of an earlier send says nothing about the latest.
  const latest = sends.at(-1);
  const rejected = latest && posted.find((reply) => cameFrom(reply, latest));
  return rejected ? { type: "rejected", posted: rejected } : { type: "absent" };
}
