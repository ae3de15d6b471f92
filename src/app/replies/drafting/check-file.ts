import { checkWithKnowledge, drawsOn } from "../../../domain/knowledge/check.ts";
import { type Knowledge, needOf, offerOf, reportsHarm } from "../../../domain/knowledge/offer.ts";
import { classifyPrompt } from "../../../domain/prompts/classify.ts";
import { type BuyerMessage, buyerWords } from "../../../domain/replies/buyer-message.ts";
import type { Classification } from "../../../domain/replies/classification.ts";
import { flag, isPraise } from "../../../domain/replies/draft.ts";
import { passagesOf } from "../../../domain/replies/evidence.ts";
import type { Flag } from "../../../domain/replies/reasons.ts";
import { withAlerts } from "../../../domain/replies/risk.ts";
import { triage } from "../../../domain/triage/triage.ts";
import { unsigned } from "../../../domain/voice/signature.ts";
import { PLAIN_VOICE } from "../../../domain/voice/voice.ts";
import type { Route } from "../../../models/gateway.ts";
import { Tally } from "../../models/ledger.ts";
import type { RouteFor } from "./draft-file.ts";
import { modelCheck, readAgain, withModelFindings } from "./model-check.ts";
import type { ShopRow } from "./shop-rows.ts";
import { hasOnlyUnread, namingColumns } from "./unread-text.ts";

/** The audit of one existing reply, as the `check` command prints it. Without a route, only the rules look at it. */
export async function checkRow(given: ShopRow, routeFor?: RouteFor) {
  const { row } = given;
  const found = await audit(given, row.reply ? routeFor?.(new Tally()) : undefined);
  // The reply was checked as if to a bare rating, so a pass proves nothing: flag the unread columns.
  const violations = hasOnlyUnread(row) ? [...found, ...namingColumns(row)] : found;
  return { id: row.id, ok: violations.length === 0, violations };
}

/** What this reply was free to draw on, and where it gives advice to a buyer who was harmed. */
async function knownTo(
  knowledge: Knowledge,
  message: BuyerMessage,
  reply: string,
  classification: Classification | null,
) {
  const flags = withAlerts(triage(message), classification?.alerts ?? []);
  const need = { ...needOf(message, classification, flags), words: `${reply}\n${buyerWords(message)}` };
  const barred = reportsHarm(flags) ? await knowledge({ ...need, kinds: ["advice"] }) : [];
  const advising = passagesOf(reply).filter((passage) => barred.some((advice) => drawsOn(passage, advice)));
  return {
    ...offerOf(await knowledge(need), need, message),
    misplaced: advising.map((quote) => flag("mismatch", quote)),
  };
}

/** The checks that a draft would meet: a review is classified first, and a question is read a second time. */
async function audit({ row, knowledge, voice = PLAIN_VOICE }: ShopRow, route?: Route): Promise<Flag[]> {
  const reply = row.reply ?? "";
  const isQuestion = row.message.kind === "question";
  const classified =
    isQuestion || buyerWords(row.message) === "" ? undefined : await route?.(classifyPrompt(row.message));
  const classification = classified?.ok ? classified.answer : undefined;
  const known = knowledge && (await knownTo(knowledge, row.message, reply, classification ?? null));
  const { entries = [], card = row.message.card, misplaced = [] } = known ?? {};
  const message = { ...row.message, card };
  const readByModels = isQuestion && route !== undefined;
  const byRules = checkWithKnowledge(
    { reply, message, entries, declared: entries, classification, readByModels },
    voice,
  );
  if (!route) return [...byRules.findings, ...misplaced];

  const reading = isQuestion ? await readAgain(route, message, entries) : undefined;
  const praise = classification && isPraise(message, classification);
  const subject = { message, facts: byRules.evidence, reply: unsigned(reply, voice), praise, reading, parts: byRules };
  const { findings, disagreement, failure } = await modelCheck(route, subject);
  return [
    ...withModelFindings(byRules.findings, findings),
    ...misplaced,
    ...(disagreement ? [disagreement] : []),
    ...(failure || classified?.ok === false ? [flag("check_failed")] : []),
  ];
}
