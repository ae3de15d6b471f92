import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cloneDeepWith, groupBy, sortBy } from "es-toolkit";
import { readJsonLines } from "../../test/support/reference.ts";

const hashOf = (text) => createHash("sha256").update(text).digest("hex").slice(0, 12);
const writeJsonLines = (path, rows) => writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));

const SHORTEST_COPY = 24;

/** Replaces what an answer copies from its prompt with a pointer, so that no text of the reference data is stored. */
function packed(answer, prompt) {
  return cloneDeepWith(answer, (text) => {
    if (typeof text !== "string") return undefined;
    let result = "";
    for (let at = 0; at < text.length; ) {
      let length = 0;
      while (at + length < text.length && prompt.includes(text.slice(at, at + length + 1))) length++;
      if (length < SHORTEST_COPY) length = 0;
      result += length > 0 ? `⟦${prompt.indexOf(text.slice(at, at + length))}+${length}⟧` : text[at];
      at += length || 1;
    }
    return result;
  });
}

const unpacked = (answer, prompt) =>
  cloneDeepWith(answer, (text) =>
    typeof text === "string"
      ? text.replace(/⟦(\d+)\+(\d+)⟧/g, (_, at, length) => prompt.slice(+at, +at + +length))
      : undefined,
  );

/** A language model's answers to the production prompts, each kept under the hash of its prompt. */
export class Recording {
  #answers;
  #used = new Set();
  #unanswered = new Map();

  /** With `pack`, answers are kept with pointers in place of what they copy. */
  constructor(file, { pack = false } = {}) {
    this.pack = pack;
    this.file = file;
    this.#answers = new Map((existsSync(file) ? readJsonLines(file) : []).map(({ id, answer }) => [id, answer]));
  }

  /** A script for the stand-in models. A prompt that has no recorded answer gets an empty one, and is noted. */
  script = ({ task, instructions, prompt }) => {
    const id = hashOf(`${instructions}\n${prompt}`);
    if (!this.#answers.has(id)) {
      this.#unanswered.set(id, { id, task, instructions, input: JSON.parse(prompt) });
      return { text: "" };
    }
    this.#used.add(id);
    const answer = unpacked(this.#answers.get(id), prompt);
    if (this.pack) this.#answers.set(id, packed(answer, prompt));
    return { text: JSON.stringify(answer) };
  };

  get unanswered() {
    return this.#unanswered.size;
  }

  /** Writes a file for each kind of prompt: its instructions, then the inputs in an order that tells nothing. */
  writePrompts(folder) {
    const all = [...this.#unanswered.values()];
    // A draft's prompt depends on the classifier's answer, and a check's on the draft, so each is asked only in its turn.
    const stageOf = ({ task }) => ({ classify: 0, verify: 2 })[task] ?? 1;
    const stage = Math.min(...all.map(stageOf));
    const kinds = groupBy(
      all.filter((one) => stageOf(one) === stage),
      (one) => `${one.task}-${hashOf(one.instructions)}`,
    );
    mkdirSync(folder, { recursive: true });
    return Object.entries(kinds).map(([name, prompts]) => {
      const path = join(folder, `${name}.prompts.jsonl`);
      const inputs = sortBy(prompts, ["id"]).map(({ id, input }) => ({ id, input }));
      writeJsonLines(path, [{ instructions: prompts[0].instructions }, ...inputs]);
      return { path, prompts: inputs.length };
    });
  }

  /** Ends the run if a prompt has no answer, after writing those prompts to `folder` if one is given. */
  exitIfUnanswered(folder) {
    if (this.unanswered === 0) return;
    if (!folder) console.log(`${this.unanswered} prompts have no recorded answer: use --record FOLDER.`);
    else for (const { path, prompts } of this.writePrompts(folder)) console.log(`${path}: ${prompts} to answer`);
    process.exit(1);
  }

  /** Takes every `*.answers.jsonl` of a folder, whose lines are `{"id", "answer"}`. A recorded answer is never replaced. */
  takeAnswers(folder) {
    const files = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".answers.jsonl")) : [];
    for (const { id, answer } of files.flatMap((name) => readJsonLines(join(folder, name)))) {
      if (!this.#answers.has(id)) this.#answers.set(id, answer);
    }
  }

  /** Once every prompt is answered, the answers that no prompt asked for are dropped. */
  save() {
    const kept = [...this.#answers].filter(([id]) => this.unanswered > 0 || this.#used.has(id));
    const rows = kept.map(([id, answer]) => ({ id, answer }));
    writeJsonLines(this.file, sortBy(rows, ["id"]));
  }
}
