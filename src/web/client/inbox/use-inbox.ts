import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Counts } from "../../api/inbox-details.ts";
import type { Item } from "../../api/item.ts";
import { isCase, shared, words } from "../case/texts.ts";
import { forgetTyped } from "../item/editor.tsx";
import type { Decision } from "../item/parts.tsx";
import { api, queries, REFRESH_MS } from "../requests.ts";
import { t } from "../texts.ts";
import { useSentCase } from "./use-sent-case.ts";

export type Filter = keyof Counts;

export interface Outcome {
  text: string;
  failed?: boolean;
  undo?(): void;
  /** A question whose answer has just been approved. */
  answered?: Item;
  /** A chat or a claim that is about to be sent, and when it was approved. */
  sent?: { item: Item; at: number };
}

const REVERSALS: Partial<Record<Decision, Decision>> = { approve: "undo", decide: "undo", skip: "reopen" };
const DONE: Partial<Record<Decision, string>> = {
  approve: t.inbox.approved,
  decide: words.claim.sending,
  skip: t.inbox.skipped,
  snooze: t.inbox.snoozed,
};

function doneText({ kind }: Item, decision: Decision) {
  if (kind === "claim" && decision === "skip") return shared.cases.states.claim.dismissed;
  return kind === "chat" && decision === "approve" ? words.chat.sending : DONE[decision];
}

export async function sendDecision(item: Item, decision: Decision, more?: object): Promise<Item> {
  const now = await api.post<Item>(`/inbox/${item.id}/${decision}`, { revision: item.revision, ...more });
  // A claim's comment is kept until then, so that a refusal does not lose it.
  if (decision === "decide") forgetTyped(item);
  return now;
}

/** The list as the server has it, less what this person has just decided, so that the next item is shown with no wait. */
export function useInbox(filter: Filter, shop: string, onBack: (id: string) => void) {
  const list = useInfiniteQuery({
    queryKey: ["inbox", filter, shop],
    queryFn: ({ pageParam: after }) =>
      api.get<{ items: Item[]; next: string | null }>("/inbox", { filter, shop, after }),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
    refetchInterval: REFRESH_MS,
  });
  const counts = useQuery({
    queryKey: ["inbox", "counts", shop],
    queryFn: () => api.get<Counts>("/inbox-counts", { shop }),
    refetchInterval: REFRESH_MS,
  });
  const [leaving, setLeaving] = useState<readonly string[]>([]);
  const [saved, setSaved] = useState<Item>();
  const [outcome, setOutcome] = useState<Outcome>();
  const sentNow = useSentCase(outcome?.sent?.item, outcome?.sent?.at);

  /** Hides items while `send` runs, and until a list has come that was read after it. */
  async function hiding(items: readonly Item[], send: () => Promise<Outcome | undefined>): Promise<void> {
    const ids = items.map(({ id }) => id);
    setLeaving((before) => [...before, ...ids]);
    setOutcome(await send().catch((error: Error) => ({ text: error.message, failed: true })));
    await queries.invalidateQueries({ queryKey: ["inbox"] });
    setLeaving((before) => before.filter((id) => !ids.includes(id)));
  }

  function decide(item: Item, decision: Decision, more?: object): void {
    // Undo must never be left pointing at an earlier decision than the last.
    setOutcome(undefined);
    void hiding([item], async () => {
      const now = await sendDecision(item, decision, more);
      if (decision === "rewrite") return undefined;
      const [text, reversal] = [doneText(item, decision), now.state === "published" ? undefined : REVERSALS[decision]];
      if (!text) return void onBack(item.id);
      const answered = decision === "approve" && item.kind === "question" ? now : undefined;
      return {
        text: [text, item.product].filter(Boolean).join(" · "),
        answered,
        sent: isCase(item) && reversal === "undo" ? { item, at: Date.now() } : undefined,
        undo: reversal && (() => decide(now, reversal)),
      };
    });
  }

  /** Each is decided by its own revision, so one that has changed since it was shown is left alone. */
  function decideAll(items: readonly Item[], decision: "approve" | "undo"): void {
    setOutcome(undefined);
    void hiding(items, async () => {
      const results = await Promise.allSettled(items.map((item) => sendDecision(item, decision)));
      const done = results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
      const failure = results.find((result) => result.status === "rejected");
      if (decision === "undo") return failure && Promise.reject(failure.reason);
      return { text: t.inbox.bulkDone(done.length, items.length - done.length), undo: () => decideAll(done, "undo") };
    });
  }

  const listed = list.data?.pages.flatMap((page) => page.items);
  const items = listed
    ?.filter(({ id }) => !leaving.includes(id))
    .map((item) => (saved?.id === item.id && saved.revision > item.revision ? saved : item));
  return {
    list,
    items,
    counts: counts.data,
    outcome: outcome && { ...outcome, ...sentNow },
    dismiss: () => setOutcome(undefined),
    decide,
    decideAll,
    setSaved,
  };
}
