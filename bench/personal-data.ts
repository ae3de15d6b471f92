// Scores the masking of chats against a labelled file: `tsx bench/personal-data.ts FILE [--misses]`. See evals/README.md.
import { groupBy, range } from "es-toolkit";
import { personalDataIn } from "../src/domain/buyers/personal-data.ts";
import { readJsonLines } from "../test/support/reference.ts";

const [file, misses] = process.argv.slice(2);

/** The share of a labelled text's letters and digits that is hidden. */
function hiddenShare({ text, buyer_name }, part) {
  const spans = personalDataIn(text, buyer_name);
  const start = text.indexOf(part);
  const places = range(start, start + part.length).filter((at) => /[\p{L}\d]/u.test(text[at]));
  return places.filter((at) => spans.some((span) => span.start <= at && at < span.end)).length / places.length;
}

const labelled = readJsonLines(file).flatMap((row) =>
  [...row.hide, ...row.keep.map((text) => ({ kind: "keep", text }))].map((label) => ({
    ...label,
    row,
    hidden: hiddenShare(row, label.text),
  })),
);
for (const [kind, labels] of Object.entries(groupBy(labelled, ({ kind }) => kind))) {
  const wrong = labels.filter(({ hidden }) => hidden !== (kind === "keep" ? 0 : 1));
  const partly = wrong.filter(({ hidden }) => hidden > 0 && hidden < 1).length;
  console.log(`${kind}: ${labels.length - wrong.length} of ${labels.length} right, and ${partly} hidden in part`);
  if (misses)
    for (const { row, text, hidden } of wrong) console.log(`  ${hidden.toFixed(2)} «${text}» in: ${row.text}`);
}
