import type { Fact } from "../../domain/facts/fact.ts";
import { grounded, verifyPrompt } from "../../domain/prompts/verify.ts";
import type { BuyerMessage } from "../../domain/replies/buyer-message.ts";
import type { Finding } from "../../domain/replies/reasons.ts";
import type { NoAnswer, Route } from "../../models/gateway.ts";

interface FactCheck {
  findings: Finding[];
  /** Set when the check gave no verdict that can be trusted. That is never a pass. */
  failure?: NoAnswer;
}

export async function factCheck(
  route: Route,
  message: BuyerMessage,
  facts: readonly Fact[],
  reply: string,
): Promise<FactCheck> {
  const checked = await route(verifyPrompt(message, facts, reply));
  if (!checked.ok) return { findings: [], failure: checked.cause };
  const { findings, whole } = grounded(checked.answer, reply);
  return { findings, failure: whole ? undefined : "unusable" };
}
