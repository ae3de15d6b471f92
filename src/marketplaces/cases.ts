// What a marketplace's adapter gives for buyers' chats and return claims. A call that the token or the plan does not
// allow throws a `MarketplaceError` whose problem is "token" or "plan".

import type { Attachment, Deadline } from "../domain/cases/case.ts";
import type { Author, ChatOrder, ThreadType } from "../domain/chats/thread.ts";
import type { ClaimTerms, Decision } from "../domain/claims/claim.ts";
import type { Marketplace, SendResult } from "./marketplace.ts";
import type { OnUnreadable } from "./unreadable.ts";

/** What an adapter needs to find or address a case again. It is stored as JSON, and only the adapter reads it. */
type Address = Record<string, string>;

/** The bytes of an attachment, or why there are none. `type` is as the marketplace declares it. */
export type Download =
  { bytes: Uint8Array<ArrayBuffer>; type: string } | { missing: "moderation" | "refused" | "too_large" | "gone" };

interface CaseSource {
  /** The shortest poll interval that the account's rate limit can bear. */
  minPollSeconds: number;
  /** Fetches only from the marketplace's own hosts, follows no redirect, and sends the key only to its API. */
  download(attachment: Attachment): Promise<Download>;
}

export interface ChatMessage {
  externalId: string;
  author: Author;
  /** Plain text, with the marketplace's markup taken out. */
  text: string;
  attachments: Attachment[];
  sentAt: Date;
  /** It is known to have been typed in the cabinet, so it is not a send of ours. */
  fromCabinet?: boolean;
}

/** A thread that is stored. */
export interface ThreadRef {
  externalId: string;
  address: Address;
  /** The newest message that is stored. */
  last: Pick<ChatMessage, "externalId" | "sentAt">;
}

/** News of a thread. An absent field leaves what is stored as it is, and `address` is merged into it. */
export interface ThreadUpdate {
  externalId: string;
  type: ThreadType;
  /** It takes no more messages. */
  closed?: boolean;
  address?: Address;
  buyerName?: string;
  productId?: string;
  order?: ChatOrder;
  /** Oldest first. None that is new is left out, and stored ones may come again. */
  messages: ChatMessage[];
}

export interface ChatPage {
  threads: ThreadUpdate[];
  /** JSON, stored together with the threads. */
  cursor: unknown;
  /** These threads may have later messages that no page has given yet, as when a feed replays old traffic. */
  partial: boolean;
}

export interface ChatPoll {
  /** Null on the first poll. */
  cursor: unknown;
  /** A thread whose last message is older is not wanted. */
  from: Date;
  /** The threads that wait here. They must be reported when they are answered or closed, even if no list shows that. */
  open: readonly ThreadRef[];
  onUnreadable?: OnUnreadable;
}

export interface Chats extends CaseSource {
  /** What is new since the cursor, in at least one page. A poll that throws goes on later from its last page. */
  changes(poll: ChatPoll): AsyncIterable<ChatPage>;
  /**
   * Reads these threads now, through to their newest messages. One that could not be read whole is left out, which
   * proves nothing about it. `cursor` is the one that was stored when the threads were.
   */
  look(threads: readonly ThreadRef[], cursor: unknown): Promise<ThreadUpdate[]>;
  /** Waits out the rate limit first. The function that it gives writes once, at once, and never throws. */
  reserveSend(thread: ThreadRef): Promise<(text: string) => Promise<SendResult>>;
}

export interface ClaimRef {
  externalId: string;
  address: Address;
}

export interface Claim extends ClaimRef, ClaimTerms {
  /** The seller's decision is awaited. */
  waits: boolean;
  /** The marketplace's own state. A claim that waits in another stage after a decision needs a further one. */
  stage: string;
  productId: string | null;
  product: string;
  /** As the order's chats name it. */
  orderId: string | null;
  /** Used only to hide it in the text. */
  buyerName?: string;
  attachments: Attachment[];
  createdAt: Date;
  /** Counted from `createdAt`. Null where no source gives one. */
  deadline: Deadline | null;
}

export type ClaimSighting =
  | { seen: "present"; claim: Claim }
  /** Withdrawn, or too old for the API to show. */
  | { seen: "gone" }
  | { seen: "unreadable" };

export interface Claims extends CaseSource {
  /**
   * Every claim that waits for the seller. One that is stored may come as its id alone, where reading it whole costs a
   * call and the list shows it in the same stage. Where the token may read only some kinds of claim, it calls
   * `onPartlyDenied`, and the stored ones of the other kinds come as their ids, since nothing can be learnt of them.
   */
  waiting(
    storedStages: ReadonlyMap<string, string>,
    onUnreadable?: OnUnreadable,
    onPartlyDenied?: () => void,
  ): AsyncIterable<(Claim | string)[]>;
  /** The account's campaigns as `waiting` found them, where a push about a return names only its campaign. */
  readonly campaigns?: readonly string[];
  /** Reads one claim now, with the actions that it offers. */
  look(claim: ClaimRef): Promise<ClaimSighting>;
  /** Whether a claim that has left the stage in which this decision was sent stands as the decision would leave it. */
  bearsOut(claim: Claim, decision: Decision): boolean;
  /** As for chats. `claim` has just been read. */
  reserveDecision(claim: Claim): Promise<(decision: Decision) => Promise<SendResult>>;
}

/** A whole adapter. Neither method makes a call. */
export interface MarketplaceWithCases extends Marketplace {
  chats(): Chats;
  claims(): Claims;
}
