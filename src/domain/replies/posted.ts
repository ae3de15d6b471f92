import { isSameWording } from "./quotes.ts";

/** A seller's reply as the marketplace shows it. */
export interface PostedReply {
  /** Null where the marketplace gives replies no id. */
  id: string | null;
  text: string;
  status: "published" | "moderation" | "rejected";
  editable: boolean;
}

/** A send of ours that may have landed. */
export interface Sent {
  text: string;
  postedId: string | null;
}

export type Verdict =
  | { type: "confirmed" | "moderation_seen" | "rejected" | "answered_elsewhere"; posted: PostedReply }
  | { type: "absent" };

/** What the replies under an item say about our sends, given oldest first. */
export function verdictOn(posted: readonly PostedReply[], sends: readonly Sent[]): Verdict {
  const cameFrom = (reply: PostedReply, sent: Sent) =>
    reply.id !== null && sent.postedId !== null ? reply.id === sent.postedId : isSameWording(reply.text, sent.text);

  const live = posted.filter((reply) => reply.status !== "rejected");
  const ours = live.find((reply) => sends.some((sent) => cameFrom(reply, sent)));
  if (ours) return { type: ours.status === "published" ? "confirmed" : "moderation_seen", posted: ours };
  if (live[0]) return { type: "answered_elsewhere", posted: live[0] };

  // The rejection of an earlier send says nothing about the latest.
  const latest = sends.at(-1);
  const rejected = latest && posted.find((reply) => cameFrom(reply, latest));
  return rejected ? { type: "rejected", posted: rejected } : { type: "absent" };
}
