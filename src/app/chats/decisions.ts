import { eq } from "drizzle-orm";
import { applyCaseEvent } from "../../db/queries/apply-case-event.ts";
import { voidChatIfWithdrawn } from "../../db/queries/void-chats.ts";
import { threads } from "../../db/schema/threads.ts";
import { asClassified } from "../../domain/chats/context.ts";
import { hasNoDataMarker } from "../../domain/gates/no-data.ts";
import { PROFILES } from "../../domain/marketplace.ts";
import { LONGEST_DRAFT, LONGEST_INSTRUCTION, lastingFlags } from "../../domain/replies/draft.ts";
import { signedUnlessOwn } from "../../domain/voice/signature.ts";
import type { Outcome, Refusal } from "../act.ts";
import { caseDecision, type ShownCase } from "../inbox/case-decisions.ts";
import { checkTyped } from "../replies/drafting/typed-text.ts";
import { chatSources } from "./chat-sources.ts";
import { conversationOf } from "./follow-thread.ts";
import { voidIfThreadMoved } from "./sending.ts";

const CHAT = { kind: "chat" } as const;

function refuseText(text: string, { shop }: ShownCase): Refusal | undefined {
  const max = Math.min(PROFILES[shop.marketplace].chat.longestMessage, LONGEST_DRAFT);
  if (text === "" || text.length > max) return { refused: "length", min: 1, max };
  return hasNoDataMarker(text) ? { refused: "marker" } : undefined;
}

/** The message waits a few seconds before it is sent, in which `undoCase` takes it back. */
export const approveChat = caseDecision(CHAT, async ({ db, options, wake }, shown): Promise<Outcome> => {
  const { entry, revision, by } = shown;
  if (revision.text === null) return { refused: "no_draft" };
  const refusal = refuseText(revision.text, shown);
  if (refusal) return refusal;
  if (await voidIfThreadMoved(db, shown)) return { refused: "thread_moved" };
  if (await voidChatIfWithdrawn(db, shown.shop, entry, revision)) return { refused: "outdated" };
  await applyCaseEvent(
    db,
    entry,
    { type: "approved", revision: entry.revision },
    { by, waitSeconds: options.undoSeconds },
  );
  await db.update(threads).set({ autoInRow: 0 }).where(eq(threads.caseId, entry.id));
  wake("case_send", entry.id);
  return {};
});

/** Typed text becomes a revision that waits for a tap. The gates' findings are only a warning on it. */
export const editChat = caseDecision(CHAT, async ({ db }, shown, typed: string): Promise<Outcome> => {
  const { entry, by } = shown;
  const { message, voice, knowledge } = await chatSources(db, shown, await conversationOf(db, entry.id));
  const text = signedUnlessOwn(typed, voice);
  const refusal = refuseText(typed, shown) ?? refuseText(text, shown);
  if (refusal?.refused === "length") return { ...refusal, max: refusal.max - (text.length - typed.length) };
  if (refusal) return refusal;
  const { classification } = entry;
  const lasting = lastingFlags(shown.revision.flags);
  const read = asClassified(message, classification);
  const { findings, basis } = await checkTyped({
    text,
    message: read,
    classification,
    flags: lasting,
    voice,
    knowledge,
  });
  const revision = {
    ...{ text, flags: [...lasting, ...findings], basis, readUpTo: shown.revision.readUpTo },
    ...({ source: "person", model: null, fromPerson: true } as const),
  };
  await applyCaseEvent(db, entry, { type: "edited", revision: entry.revision }, { by, revision });
  return {};
});

export const requestChatRewrite = caseDecision(
  CHAT,
  async ({ db, wake }, { entry, revision, by }, instruction: string): Promise<Outcome> => {
    // No model reads a dispute, even to reword a person's text.
    if (revision.text === null || revision.flags.some(({ kind }) => kind === "dispute")) return { refused: "no_draft" };
    if (instruction.length > LONGEST_INSTRUCTION) return { refused: "length", min: 1, max: LONGEST_INSTRUCTION };
    await applyCaseEvent(
      db,
      entry,
      { type: "rewrite_requested", revision: entry.revision },
      { by, set: { instruction } },
    );
    wake("chat_draft", entry.id);
    return {};
  },
);
