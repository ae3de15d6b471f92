import { useQuery } from "@tanstack/react-query";
import { caseStateText } from "../../../wording/cases.ts";
import type { Details } from "../../api/inbox-details.ts";
import type { Item } from "../../api/item.ts";
import { shared, words } from "../case/texts.ts";
import { api, REFRESH_MS } from "../requests.ts";

const FAILURES = ["send_refused", "send_abandoned", "unconfirmed", "answered_elsewhere", "withdrawn"];
const HARMLESS = ["summed_up", "send_not_sent"];

/** The event that ended the latest approval, and whether a send is under way. A chat's state can't tell: it goes on. */
function followApproval(history: Details["history"]) {
  let sending = false;
  for (const step of history.slice(history.findLastIndex(({ event }) => event === "approved") + 1)) {
    if (step.event === "send_started" || step.event === "send_not_sent") sending = step.event === "send_started";
    const isEnd = sending ? [...FAILURES, "confirmed"].includes(step.event) : !HARMLESS.includes(step.event);
    if (isEnd) return { end: step, sending };
  }
  return { end: undefined, sending };
}

/** What has become of a message or a decision that was just approved, since a new message can still stop it. */
export function useSentCase(sent: Item | undefined, approvedAt: number | undefined) {
  const { data } = useQuery({
    queryKey: ["sent", sent?.id, approvedAt],
    queryFn: async () => followApproval((await api.get<Details>(`/inbox/${sent?.id}/details`)).history),
    enabled: sent !== undefined,
    refetchInterval: ({ state }) => (state.data?.end ? false : REFRESH_MS),
  });
  if (!sent || !data) return undefined;
  const { end, sending } = data;
  if (!end) return sending ? { undo: undefined } : undefined;
  const failed = end.event !== "confirmed";
  const why = sending ? `⚠️ ${end.title}` : `${words.notSent}. ${end.title}`;
  const what = failed ? why : caseStateText(shared, sent.kind === "claim" ? "claim" : "chat", "published");
  return { text: [what, sent.product].filter(Boolean).join(" · "), failed, undo: undefined };
}
