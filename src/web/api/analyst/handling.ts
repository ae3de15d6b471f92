import type { Context } from "hono";
import { findAsk } from "../../../app/analytics/analyst/asking.ts";
import type { Ask } from "../../../app/analytics/analyst/asks.ts";
import type { Backend } from "../../../app/app.ts";
import { LONGEST_QUESTION } from "../../../domain/analyst/outcome.ts";
import { notFound, problem, type SignedIn, textsFor } from "../context.ts";
import { type Answer, asAnswer } from "./answer.ts";

export const tags = ["Analyst"];

export async function ownAsk(app: Backend, context: Context<SignedIn>, id: number): Promise<Ask> {
  const ask = await findAsk(app, context.var.actor, id);
  if (!ask) throw notFound();
  return ask;
}

/** Throws the refusal of a question that was not taken. */
export function answerOf(context: Context, ask: Ask | "too_many" | "too_long"): Answer {
  const t = textsFor(context);
  if (ask === "too_many") throw problem(429, ask, t.analyst.tooMany);
  if (ask === "too_long") throw problem(400, ask, t.analyst.tooLong(LONGEST_QUESTION));
  return asAnswer(t, ask);
}
