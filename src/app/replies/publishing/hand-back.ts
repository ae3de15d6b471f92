import { applyEvent, type NewRevision, reissued } from "../../../db/queries/apply-event.ts";
import type { DueReply } from "../../../db/queries/replies.ts";
import { flag, lastingFlags } from "../../../domain/replies/draft.ts";
import type { Flag } from "../../../domain/replies/reasons.ts";
import type { App } from "../../app.ts";

/** The same text as a new revision, so that publishing it again takes a new tap on a new card. */
export function handedBack({ draft }: DueReply, why: Flag): NewRevision {
  return reissued(draft, [why, ...lastingFlags(draft.flags).filter(({ kind }) => kind !== why.kind)]);
}

/** `oldReplyGone` ends a correction that has taken the published reply down and put nothing in its place. */
export async function handBack(
  app: App,
  reply: DueReply,
  type: "rejected" | "unconfirmed" | "send_abandoned",
  why: Flag,
  oldReplyGone = false,
): Promise<void> {
  const revision = handedBack(reply, why);
  if (oldReplyGone) revision.flags.push(flag("old_reply_gone"));
  await applyEvent(app.db, reply, { type }, { revision, set: oldReplyGone ? { correctedText: null } : undefined });
}
