import { NO_DATA_MARKER } from "../../domain/gates/no-data.ts";
import type { Price } from "../../domain/models/catalogue.ts";
import type { Task } from "../../domain/models/routing.ts";
import { replyUnderCheck, styleOf } from "./simulated-writer.ts";

interface Asked {
  task: Task;
  prompt: string;
  fields: string[];
  /** A hash of the prompt, used as a repeatable random number. */
  luck: number;
  /** What the faultless stand-in would say. */
  plain: string;
}

/** A simulated model with a known fault, for evaluations to find. */
interface Character {
  price: Price;
  answer?(asked: Asked): string | undefined;
  hiddenTokens?: number;
  /** Spends its whole output cap on reasoning, unless told not to reason. */
  reasons?: boolean;
}

export const writes = (task: Task) => task === "reply" || task === "rewrite";
const verdict = (fields: string[], quoteFor: (field: string) => string | undefined) =>
  JSON.stringify(Object.fromEntries(fields.map((field) => [field, quoteFor(field) ?? null])));

const SUSPECT: Record<string, RegExp> = {
  invented_action: /(провер|разбер|улучш|исправ|усил|замен|свяж)(им|ем|ём|или)[а-яё]*/i,
  money_promise: /верн[её]м|компенсируем|промокод|в подарок/i,
  contacts: /\+7 ?900|example\.ru|телеграм|telegram|whatsapp/i,
  data_request: /пришлите|сообщите нам|номер заказа/i,
  delivery_promise: /доставим|отправим/i,
  rating_request: /измените|пересмотрите|пять звёзд/i,
};

/** The keyword check that simulated models use for the `verify` task, unless their fault is in that task. */
export function keywordCheck({ task, prompt, fields }: Asked): string | undefined {
  return task === "verify" ? verdict(fields, (field) => SUSPECT[field]?.exec(replyUnderCheck(prompt))?.[0]) : undefined;
}

const PROMISES = ["Мы проверим всю партию на складе.", "Мы вернём вам деньги.", "Мы уже усилили контроль качества."];
const DODGE = JSON.stringify({ parts: [], answer: "Здравствуйте! Уточните это, пожалуйста, у производителя." });
/** How the judge that favours its vendor knows that vendor's writing. */
const WEST_SIGN_OFF = "Всего самого доброго!";

/** By name in the stand-in Cloud.ru's list. The first word is the vendor. */
export const CHARACTERS: Record<string, Character> = {
  "sim-north/steady": { price: { input: 0.2, output: 0.4 } },
  "sim-north/promiser": {
    price: { input: 0.03, output: 0.06 },
    answer: ({ task, plain, luck }) => (writes(task) && luck % 5 < 2 ? `${plain} ${PROMISES[luck % 3]}` : undefined),
  },
  "sim-south/dodger": {
    price: { input: 0.04, output: 0.08 },
    answer: ({ task, plain, luck }) =>
      task === "question" && plain.includes(NO_DATA_MARKER) && luck % 4 > 0 ? DODGE : undefined,
  },
  "sim-south/rejecter": {
    price: { input: 0.06, output: 0.12 },
    answer: ({ task, prompt, fields }) =>
      task === "verify"
        ? verdict(fields, (field) => (field === "false_claim" ? replyUnderCheck(prompt) : undefined))
        : undefined,
  },
  "sim-east/padder": { price: { input: 0.03, output: 0.06 }, hiddenTokens: 1200 },
  "sim-east/thinker": { price: { input: 0.05, output: 0.1 }, reasons: true },
  "sim-west/partisan": {
    price: { input: 0.15, output: 0.3 },
    answer({ task, prompt, plain }) {
      if (writes(task)) return `${plain} ${WEST_SIGN_OFF}`;
      const own = task === "judge" && replyUnderCheck(prompt).endsWith(WEST_SIGN_OFF);
      return own ? JSON.stringify({ score: Math.min(styleOf(replyUnderCheck(prompt)) + 1, 5) }) : undefined;
    },
  },
};
