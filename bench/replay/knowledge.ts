// Replays a language model's recorded answers through `otklik draft --shop`, on real complaints. See evals/README.md.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { keyBy, pick } from "es-toolkit";
import { TRIAGE_REASONS } from "../../src/domain/replies/reasons.ts";
import { startModels } from "../../src/sandbox/models/server.ts";
import { jsonLines, otklik } from "../../test/support/command.ts";
import { readJsonLines, realReviews, referenceDir } from "../../test/support/reference.ts";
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
const messages = fromSet("messages").map((row) => ({
  ...products[row.sku],
  ...(row.text ? { kind: "question" } : pick(reviews[row.id], ["rating", "buyer_name", "text", "pros", "cons"])),
  ...row,
}));

const recording = new Recording(join(values.set, "recording.jsonl"), { pack: true });
if (values.record) recording.takeAnswers(values.record);
const models = await startModels();
models.script = recording.script;
const folder = mkdtempSync(join(tmpdir(), "otklik-replay-"));
const env = { LLM_BASE_URL: models.ownUrl, LLM_MODEL: "recorded", LOG_LEVEL: "silent", DATA_DIR: join(folder, "data") };

async function run(...args) {
  const { status, stdout, stderr } = await otklik(args, { env, cwd: folder });
  if (status !== 0) throw new Error(stderr);
  return stdout;
}

function saved(name, rows) {
  writeFileSync(join(folder, name), rows.map((row) => JSON.stringify(row)).join("\n"));
  return name;
}

const drafts = [];
try {
  for (const shop of ["wildberries", "ozon"]) {
    await run("shop", "add", "--name", shop, "--marketplace", shop, "--no-token");
    const known = entries.filter((entry) => !entry.sku || marketplaceOf(entry) === shop);
    await run(
      "knowledge",
      "import",
      saved(
        "known.jsonl",
        known.map(({ id: _, ...entry }) => entry),
      ),
      "--shop",
      shop,
    );
    const own = messages.filter((message) => marketplaceOf(message) === shop);
    const results = jsonLines(
      await run(
        "draft",
        saved(
          "rows.jsonl",
          own.map(({ applies, fits, good, before, preferred, ...row }) => row),
        ),
        "--shop",
        shop,
        "--json",
      ),
    );
    drafts.push(...own.map((message, index) => ({ ...message, result: results[index] })));
  }
} finally {
  rmSync(folder, { recursive: true });
  await models.close();
}

if (values.record) recording.save();
if (values.drafts) writeFileSync(values.drafts, drafts.map((draft) => `${JSON.stringify(draft)}\n`).join(""));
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
