import { isCannedRefusal } from "../models/refusal.ts";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import type { Classification } from "../replies/classification.ts";
import type { Finding } from "../replies/reasons.ts";
import { hasNoDataMarker, isDodge } from "./no-data.ts";

export interface ReplyUnderCheck {
  reply: string;
  message: BuyerMessage;
  facts?: readonly string[];
  classification?: Classification;
}

export function checkReply({ reply, message }: ReplyUnderCheck): Finding[] {
  if (hasNoDataMarker(reply) || isCannedRefusal(reply)) return [{ kind: "format", quote: reply }];
  return message.kind === "question" && isDodge(reply) ? [{ kind: "missing_marker", quote: reply }] : [];
}
