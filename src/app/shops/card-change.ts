import type { Fact } from "../../domain/facts/fact.ts";
import { isSameWording } from "../../domain/replies/quotes.ts";
import { contentWords, countShared } from "../../domain/text/content-words.ts";
import type { CardDetail, ProductCard } from "../../marketplaces/marketplace.ts";

export interface CardChange {
  /** A line is changed or gone, or the seller wrote a new one. It may contradict any fact. */
  rewritten: boolean;
  /** New lines whose subject is known, so that they can only contradict facts on that subject. */
  added: CardDetail[];
}

export function cardChange(
  before: { title: string; card: string },
  now: Pick<ProductCard, "title" | "text" | "details">,
): CardChange {
  const linesOf = (title: string, text: string) => `${title}\n${text}`.split("\n");
  const oldLines = linesOf(before.title, before.card);
  const added = now.details.filter(
    ({ line }) => !oldLines.includes(line) && !oldLines.some((old) => isSameWording(old, line)),
  );
  const others = linesOf(now.title, now.text).filter((line) => !added.some((detail) => detail.line === line));
  // Characteristics that merely come in another order say nothing new.
  return { rewritten: !isSameWording(oldLines.sort().join("\n"), others.sort().join("\n")), added };
}

export function sharesSubject({ question, answer }: Fact, details: readonly CardDetail[]): boolean {
  const subjects = contentWords(details.map(({ subject }) => subject).join(" "));
  return countShared(contentWords(`${question} ${answer}`), subjects) > 0;
}
