import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A folder with `specs/` and `data/`, which may not be redistributed. Suites that need it skip without it. */
export const referenceDir = process.env.OTKLIK_REFERENCE_DIR || undefined;

export function readJsonLines(path) {
  return readFileSync(path, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** Every real review, with its product card where the data has one. */
export function realReviews() {
  const folder = join(referenceDir, "data");
  const cards = new Map(readJsonLines(join(folder, "wb_cards.jsonl")).map((card) => [card.card_id, card]));
  return readdirSync(folder)
    .filter((name) => name.endsWith(".jsonl") && name !== "wb_cards.jsonl")
    .flatMap((name) => readJsonLines(join(folder, name)))
    .map((row) => ({ product: cards.get(row.card_id)?.product, card: cards.get(row.card_id)?.description, ...row }));
}
