import type { App } from "../app.ts";
import { chatDraftingWork } from "../chats/draft-chat.ts";
import { pollChats } from "../chats/read-threads.ts";
import { chatSender } from "../chats/sending.ts";
import { claimSender } from "../claims/decisions.ts";
import { pollClaims } from "../claims/read-claims.ts";
import { claimSummaryWork } from "../claims/sum-up.ts";
import { casePollingWork } from "../inbox/case-polling.ts";
import { caseSendingWork } from "../inbox/case-sending.ts";
import type { Work } from "../work.ts";

/** With polling off, what is already in the inbox can still be drafted and sent. */
export function caseWork(app: App): Work[] {
  return [
    ...(app.options.pollsCases ? [casePollingWork(app, { chat: pollChats, claim: pollClaims })] : []),
    chatDraftingWork(app),
    claimSummaryWork(app),
    caseSendingWork(app, { chat: chatSender, claim: claimSender }),
  ];
}
