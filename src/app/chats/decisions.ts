import { eq } from "drizzle-orm";
import { applyCaseEvent } from "../../db/queries/apply-case-event.ts";
import { threads } from "../../db/schema/threads.ts";
import { hasNoDataMarker } from "../../domain/gates/no-data.ts";
import { PROFILES } from "../../domain/marketplace.ts";
import { LONGEST_DRAFT, LONGEST_INSTRUCTION, lastingFlags } from "../../domain/replies/draft.ts";
import type { Outcome, Refusal } from "../act.ts";
import { caseDecision, type ShownCase } from "../inbox/case-decisions.ts";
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
export const editChat = caseDecision(CHAT, async ({ db }, shown, text: string): Promise<Outcome> => {
  const refusal = refuseText(text, shown);
  if (refusal) return refusal;
  const { entry, by } = shown;
  const { flags, readUpTo } = shown.revision;
  const revision = {
    text,
    flags: lastingFlags(flags),
    basis: {},
    source: "person",
    model: null,
    fromPerson: true,
    readUpTo,
  } as const;
  await applyCaseEvent(db, entry, { type: "edited", revision: entry.revision }, { by, revision });
  return {};
});

export const requestChatRewrite = caseDecision(
  CHAT,
  async ({ db, wake }, { entry, revision, by }, instruction: string): Promise<Outcome> => {
    if (revision.text === null) return { refused: "no_draft" };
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
