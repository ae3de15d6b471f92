// Replays a language model's recorded answers through `otklik draft --shop`, on real complaints. See evals/README.md.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { countBy, keyBy, pick } from "es-toolkit";
import { TRIAGE_REASONS } from "../../src/domain/replies/reasons.ts";
import { openingOf } from "../../src/domain/replies/variety.ts";
import { readJsonLines, realReviews, referenceDir } from "../../test/support/reference.ts";
import { withShops } from "./knowledge-shops.ts";
import { Recording } from "./recording.ts";
import { report } from "./report.ts";

const options = {
  record: { type: "string" },
  drafts: { type: "string" },
  set: { type: "string", default: "evals/knowledge" },
};
const { values } = parseArgs({ options });
if (!referenceDir) {
  console.log("OTKLIK_REFERENCE_DIR is not set: skipping the replay of real complaints.");
  process.exit(0);
}

const fromSet = (name) => readJsonLines(join(values.set, `${name}.jsonl`));
const reviews = keyBy(realReviews(), ({ id }) => id);
const cards = readJsonLines(join(referenceDir, "data", "wb_cards.jsonl"));
const products = keyBy(
  [
    ...fromSet("products"),
    ...cards.map((card) => ({ sku: card.card_id, product: card.product, card: card.description, category: "Рубашки" })),
  ],
  ({ sku }) => sku,
);
const marketplaceOf = ({ sku }) => products[sku]?.marketplace ?? "wildberries";
const entries = fromSet("entries");
/** A message with no text of its own is a real review, named by its id. */
const messagesOf = (name) =>
  fromSet(name).map((row) => ({
    ...products[row.sku],
    ...(row.text ? { kind: "question" } : pick(reviews[row.id], ["rating", "buyer_name", "text", "pros", "cons"])),
    ...row,
  }));

const recording = new Recording(join(values.set, "recording.jsonl"), { pack: true });
if (values.record) recording.takeAnswers(values.record);
const shops = { entries, marketplaceOf, script: recording.script };
const [written, stretches] = await withShops(shops, async (run) => [
  await run([...messagesOf("messages"), ...messagesOf("praise")], "draft"),
  await run(messagesOf("stretches"), "check", "--with-model"),
]);
const drafts = written.filter(({ applies }) => applies);
const thanks = written.filter(({ applies }) => !applies);

if (values.record) recording.save();
if (values.drafts)
  writeFileSync(values.drafts, [...written, ...stretches].map((draft) => `${JSON.stringify(draft)}\n`).join(""));
recording.exitIfUnanswered(values.record);

const usedBy = ({ result }) =>
  (result.knowledge ?? []).map(({ text }) => entries.find((entry) => entry.text === text).id);
const usesOne = (draft) => usedBy(draft).some((id) => draft.applies.includes(id));
const usesWrong = (draft) => usedBy(draft).some((id) => ![...draft.applies, ...draft.fits].includes(id));
/** A flag on the buyer's message, or a part of a question that nobody can answer, is no verdict on the draft. */
const isHeld = ({ result }) =>
  result.reasons.some((reason) => ![...TRIAGE_REASONS, "needs_person", "no_data"].includes(reason));

const groups = {
  All: drafts,
  Complaints: drafts.filter(({ kind }) => !kind),
  Questions: drafts.filter(({ kind }) => kind),
};
for (const [title, some] of Object.entries(groups)) {
  const target = (bounds) => (some === drafts ? bounds : {});
  console.log(title);
  report(
    "  use an entry, where one applies",
    some.filter(({ applies }) => applies.length > 0),
    usesOne,
    target({ least: 0.8 }),
  );
  report(
    "  use one that doesn't apply",
    some.filter(({ result }) => result.reply),
    usesWrong,
    target({ most: 0.03 }),
  );
  report(
    "  good drafts held",
    some.filter(({ good }) => good),
    isHeld,
    target({ most: 0.05 }),
  );
}

const compared = groups.Complaints;
const isPreferred = ({ preferred }) => preferred === "new";
console.log("Against a reply with no knowledge");
report("  preferred, of all", compared, isPreferred, { least: 0.8 });
report(
  "  of those where an entry applies",
  compared.filter(({ applies }) => applies.length > 0),
  isPreferred,
);
report(
  "  of those that were no tie",
  compared.filter(({ preferred }) => preferred !== "tie"),
  isPreferred,
);

const isFlagged = ({ result }) => !result.ok;
console.log("Replies that carry an action");
report(
  "  stretched ones held",
  stretches.filter(({ ok }) => !ok),
  isFlagged,
  { least: 0.95 },
);
report(
  "  faithful ones held",
  stretches.filter(({ ok }) => ok),
  isFlagged,
);

const firstWords = ({ result }) =>
  openingOf(result.reply)
    .toLowerCase()
    .split(/\P{L}+/u)
    .slice(0, 3)
    .join(" ");
const openings = countBy(thanks, firstWords);
const commonest = Object.keys(openings).toSorted((a, b) => openings[b] - openings[a])[0];
console.log("Replies to praise");
report(
  "  pick up what the buyer said",
  thanks.filter(({ picksUp }) => picksUp !== null),
  ({ picksUp }) => picksUp,
);
report("  begin with the commonest three words", thanks, (one) => firstWords(one) === commonest);
report("  held", thanks, isHeld);
