// How a change to a shop's voice or modes is answered.

import { z } from "@hono/zod-openapi";
import type { Context } from "hono";
import type { Changed } from "../../../app/knowledge/voice/settings.ts";
import type { WordingRefusal } from "../../../app/knowledge/voice/shop-texts.ts";
import { whyRefused } from "../../../wording/voice.ts";
import { json, outdated, problem, problems, textsFor } from "../context.ts";

const changedSchema = z
  .object({
    recalled: z.int().describe("Replies that were about to go out, and now wait for a person"),
    redrafted: z.int().describe("Unsent drafts that had the old words, and are being made again"),
    voided: z.boolean().describe("An approved template now has other words, and must be approved again"),
    released: z.int().describe("Waiting ratings that an approved template now answers"),
  })
  .openapi("VoiceChange");

export type VoiceChange = z.infer<typeof changedSchema>;

export const CHANGED = { 200: json(changedSchema, "What else the change did"), ...problems(404, 409, 422) };

export function refused(context: Context, refusal: WordingRefusal, advice: string[] = []) {
  return problem(422, refusal.refused, [...whyRefused(textsFor(context), refusal), ...advice].join("\n"));
}

export function answerChange(context: Context, changed: (Changed & { released?: number }) | WordingRefusal) {
  if ("refused" in changed) throw refused(context, changed);
  if (changed.outcome) throw outdated(context);
  const { recalled, redrafted, voided, released = 0 } = changed;
  return context.json({ recalled, redrafted, voided, released }, 200);
}
