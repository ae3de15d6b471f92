import { z } from "zod";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import { readJson } from "../text/json.ts";
import { oneLine } from "../text/shorten.ts";
import { buyerData, dataNotice, type Prompt } from "./prompt.ts";

const LONGEST_SUMMARY = 400;

const summarySchema = z.object({ summary: z.string() });

/** For the person who will decide the claim. It is never sent to the buyer. */
export function claimSummaryPrompt(message: BuyerMessage): Prompt<string> {
  return {
    task: "classify",
    instructions: `Перескажи продавцу заявку на возврат. ${dataNotice(message)}
Верни только JSON, в поле summary — одно-два предложения по-русски: что, по словам покупателя, случилось и чего он хочет, а из «переписки» — то, что важно для решения, например что продавец уже предложил. Ничего не добавляй от себя, не суди, кто прав, и не советуй решения.`,
    data: buyerData(message),
    schema: summarySchema,
    maxTokens: 300,
    temperature: 0,
    read: (text) => oneLine(readJson(summarySchema, text)?.summary ?? "", LONGEST_SUMMARY).trim() || undefined,
  };
}
