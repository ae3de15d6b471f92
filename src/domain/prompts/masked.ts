import { cloneDeepWith, escapeRegExp, uniq } from "es-toolkit";
import { personalDataIn } from "../buyers/personal-data.ts";
import type { Prompt } from "./prompt.ts";

const MARK = /\[#(\d+)\]/g;
const NOTICE = "Метки вида [#1] стоят на месте скрытых слов продавца. Переноси их в текст как есть.";

/**
 * Makes a function that keeps the personal data in what a person has typed out of a prompt. A model sees numbered marks,
 * and its answer is read with the words back in their places.
 */
export function maskingOf(typed: readonly string[]) {
  const hidden = uniq(typed.flatMap((text) => personalDataIn(text).map(({ start, end }) => text.slice(start, end))));
  const longestFirst = hidden.toSorted((one, other) => other.length - one.length).map(escapeRegExp);
  const anyHidden = new RegExp(`(?<!\\p{L}(?=\\p{L}))(?:${longestFirst.join("|")})(?!(?<=\\p{L})\\p{L})`, "gu");
  const mask = (value: unknown) =>
    typeof value === "string" ? value.replace(anyHidden, (found) => `[#${hidden.indexOf(found) + 1}]`) : undefined;

  return <Answer>(prompt: Prompt<Answer>): Prompt<Answer> => {
    if (hidden.length === 0) return prompt;
    function read(answer: string) {
      const marks = [...answer.matchAll(MARK)];
      if (marks.some(([, number]) => hidden[Number(number) - 1] === undefined)) return undefined;
      // The answer is JSON, so the words go back escaped.
      return prompt.read(answer.replace(MARK, (_, number) => JSON.stringify(hidden[number - 1]).slice(1, -1)));
    }
    return {
      ...prompt,
      instructions: `${prompt.instructions}\n${NOTICE}`,
      data: cloneDeepWith(prompt.data, mask),
      read,
    };
  };
}
