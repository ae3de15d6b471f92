// Cuts an answer into sentences, each with the part of the form that it stands in and the offers that it names.
import { parse, type Sentence, spanOf, type Words } from "../../text/sentences.ts";
import { type Mention, mentionFinder } from "./mentions.ts";
import type { OrderTest } from "./plan.ts";

type Part = "choice" | "reason" | "lacking" | "free";

export interface Statement extends Sentence {
  part: Part;
  opensPart: boolean;
  mentions: Mention[];
  /** The answer's own wording, without Markdown. */
  quote(words: Words): string;
}

const LABELS: [Part, string][] = [
  ["choice", "(?:мой |итоговый )?выбор|(?:моя )?рекомендация|ответ|choice"],
  ["reason", "причин[аы](?: выбора)?|почему|обоснование|объяснение|reasons?"],
  ["lacking", "(?:чего )?не хват(?:ает|ило)(?: данных)?|недостающие данные|missing|lacking"],
];
const LABEL = new RegExp(
  `(?<=^[^\\p{L}\\n]{0,8}|[.;,] "?)(?:${LABELS.map(([, words]) => `(${words})`).join("|")})"? ?(?::|[—–-] |$)`,
  "gimu",
);
const MARKUP = /[*_`]|^ ?(?:#+ |>|\d{1,2}[.)] )/gm;

/** A word joiner, which `parse` ignores. It replaces the space in «2 490», making it one figure. */
const JOINER = "\u2060";
const THOUSANDS_GAP = /(?<=(?<![\p{L}\d.,])\d{1,3})[^\S\n](?=\d{3}(?!\d))/gu;
export const joinThousands = (text: string) => text.replace(THOUSANDS_GAP, JOINER);

function partsOf(text: string): [Part, string][] {
  const parts: [Part, string][] = [];
  let [part, from]: [Part, number] = ["free", 0];
  for (const label of text.matchAll(LABEL)) {
    parts.push([part, text.slice(from, label.index)]);
    part = LABELS.find((_, index) => label[index + 1])?.[0] ?? "free";
    from = label.index + label[0].length;
  }
  parts.push([part, text.slice(from)]);
  // The choice is one line, and the list of what is lacking one paragraph. What follows either is free text.
  return parts.flatMap(([kind, body]): [Part, string][] => {
    const [head = "", ...rest] = body.trim().split(kind === "choice" ? "\n" : "\n\n");
    return [
      [kind, head],
      [kind === "reason" ? kind : "free", rest.join("\n")],
    ];
  });
}

export function statementsIn(test: OrderTest, text: string, order?: readonly string[]): Statement[] {
  const plain = text
    .replace(/[^\S\n]+/g, " ")
    .replace(/ $/gm, "")
    .replace(MARKUP, "");
  return partsOf(plain).flatMap(([part, body]) => {
    if (!body) return [];
    const passage = parse(joinThousands(body));
    const mentionsIn = mentionFinder(test, passage, order);
    const quote = (words: Words) => passage.quote(spanOf(words).start, spanOf(words).end).replaceAll(JOINER, " ");
    return passage.sentences.map((sentence, index) => ({
      ...sentence,
      part,
      opensPart: index === 0,
      quote,
      mentions: mentionsIn(sentence.words),
    }));
  });
}
