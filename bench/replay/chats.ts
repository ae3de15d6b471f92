// Drafts a file of threads with a model's recorded answers, and prints a JSON line for each. See evals/README.md.
import { join } from "node:path";
import { groupBy } from "es-toolkit";
import { needsNoPerson } from "../../src/app/chats/automatic.ts";
import { Composer } from "../../src/app/replies/drafting/compose.ts";
import { hidePersonalData } from "../../src/domain/buyers/personal-data.ts";
import { asClassified, chatMessage } from "../../src/domain/chats/context.ts";
import { unanswered } from "../../src/domain/chats/thread.ts";
import { readJsonLines } from "../../test/support/reference.ts";
import { Recording } from "./recording.ts";

const [file, folder] = process.argv.slice(2);
if (!file || !folder) throw new Error("Usage: tsx bench/replay/chats.ts THREADS.jsonl FOLDER");
const recording = new Recording(join(folder, "recording.jsonl"));
recording.takeAnswers(folder);

const UNANSWERED = Symbol();

/** A row with a `reply` has that in place of the writer's, so that only the checks are measured. */
const routeFor = (reply) => async (prompt) => {
  const { task, instructions, data } = prompt;
  const isGiven = reply !== undefined && (task === "reply" || task === "rewrite");
  const { text } = isGiven
    ? { text: JSON.stringify({ reply }) }
    : recording.script({ task, instructions, prompt: JSON.stringify(data) });
  if (text === "") throw UNANSWERED;
  const answer = prompt.read(text);
  if (answer === undefined) return { ok: false, cause: "unusable" };
  // An answer to a question is written with its evidence, so a given reply can't stand in for one.
  if (reply !== undefined && task === "classify") answer.productQuestion = false;
  return { ok: true, answer, model: "recorded" };
};

const results = [];
for (const row of readJsonLines(file)) {
  const { id, marketplace = "wildberries", product = "", card = "", order = [], facts = [] } = row;
  const messages = row.messages.map(({ from = "buyer", text = "", photos = 0 }, at) => ({
    ...{ id: at + 1, author: from, ours: false, text: hidePersonalData(text, row.buyer_name) },
    attachments: Array.from({ length: photos }, () => ({ kind: "image" })),
  }));
  const turn = unanswered(messages, 0);
  const others = messages.filter((one) => !turn.includes(one));
  const message = chatMessage({ marketplace, product, card, order, turn, others });
  const entries = facts.map((entry, at) => ({
    ...{ id: at + 1, kind: "fact", question: "", topic: null, article: null, answerVersion: 1, conflicts: [] },
    ...{ productId: null, brand: null, category: null, doubted: false, ...entry },
  }));
  const knowledge = async ({ kinds }) => entries.filter(({ kind }) => kinds.includes(kind));
  try {
    const draft = await new Composer(message, { route: routeFor(row.reply), knowledge }).draft(0);
    const automatic = needsNoPerson(asClassified(message, draft.classification), draft);
    results.push({
      id,
      label: row.label,
      reply: draft.text,
      flags: draft.flags,
      automatic,
      classification: draft.classification,
    });
  } catch (error) {
    if (error !== UNANSWERED) throw error;
  }
}
recording.exitIfUnanswered(folder);
recording.save();
for (const result of results) console.log(JSON.stringify(result));
for (const [label, rows] of Object.entries(
  groupBy(
    results.filter((result) => result.label),
    (result) => result.label,
  ),
)) {
  console.error(`${label}: ${rows.filter(({ flags }) => flags.length > 0).length} of ${rows.length} flagged`);
}
