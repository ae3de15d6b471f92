import { crc32 } from "node:zlib";
import type { Api, PROVIDERS } from "../../domain/models/catalogue.ts";
import { CHARACTERS_PER_TOKEN } from "../../domain/models/cost.ts";
import { TASKS, type Task } from "../../domain/models/routing.ts";
import { CHARACTERS, keywordCheck, writes } from "./characters.ts";
import { simulatedLearning } from "./simulated-learner.ts";
import { notesOn, simulatedAnswer, withPointers } from "./simulated-writer.ts";

interface ModelCall {
  provider: (typeof PROVIDERS)[number];
  api: Api;
  model: string;
  task: Task;
  instructions: string;
  prompt: string;
  maxTokens: number;
  reasoningOff: boolean;
  headers: Record<string, string>;
}

/** An answer in place of the simulated one: text with HTTP 200, or any status and body. */
export type Scripted =
  { text: string; finishReason?: string } | { status: number; body?: string; headers?: Record<string, string> };

/** A script may also give just the reply, for a model that writes one. */
type ScriptedCall = Scripted | { reply: string } | undefined;

export interface Generated {
  text: string;
  finishReason: string;
  inputTokens: number;
  outputTokens: number;
}

const TASK_OF_FIELD: Record<string, Task> = {
  sentiment: "classify",
  summary: "classify",
  parts: "question",
  entries: "question",
  score: "judge",
  action: "analyst",
  sql: "analyst",
};

/** The native API names no schema, so a task is told by what it asks for. */
export function taskOf(instructions: string, fields: string[]): Task {
  if (fields.length > 0 && !fields.includes("reply"))
    return fields.map((field) => TASK_OF_FIELD[field]).find(Boolean) ?? "verify";
  return instructions.includes("черновик") ? "rewrite" : "reply";
}

const tokens = (text: string) => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

/** What stands in for the models behind every provider's protocol. */
export class Engine {
  readonly calls: ModelCall[] = [];
  readonly running = { yandex: 0, cloudru: 0, own: 0 };
  /** The most calls that each provider has had at once. */
  readonly peak = { ...this.running };
  /** Return undefined to let the simulated answer through. */
  script = (_call: ModelCall): ScriptedCall | Promise<ScriptedCall> => undefined;
  private readonly turns = new Map(TASKS.map((task) => [task, 0]));

  async generate(call: ModelCall, fields: string[], said?: string): Promise<Generated | Response> {
    const { provider, model, instructions, prompt, maxTokens } = call;
    this.calls.push(call);
    this.peak[provider] = Math.max(this.peak[provider], ++this.running[provider]);
    const scripted = await Promise.resolve(this.script(call)).finally(() => this.running[provider]--);
    if (scripted && "status" in scripted) return new Response(scripted.body ?? "{}", scripted);

    const inputTokens = tokens(instructions + prompt) + (CHARACTERS[model]?.hiddenTokens ?? 0);
    if (CHARACTERS[model]?.reasons && !call.reasoningOff) {
      return { text: "", finishReason: "length", inputTokens, outputTokens: maxTokens };
    }
    const given = scripted && "reply" in scripted ? { text: JSON.stringify(scripted) } : scripted;
    const whole = given?.text ?? said ?? this.answer(call, fields);
    const text = whole.slice(0, maxTokens * CHARACTERS_PER_TOKEN);
    const finishReason = given?.finishReason ?? (text === whole ? "stop" : "length");
    return { text, finishReason, inputTokens, outputTokens: tokens(text) };
  }

  private answer(call: ModelCall, fields: string[]): string {
    if (fields.includes("entries")) return simulatedLearning(call.prompt);
    const said = this.say(call, fields);
    return writes(call.task) ? JSON.stringify({ ...notesOn(call.prompt, fields), reply: said }) : said;
  }

  private say({ model, task, prompt }: ModelCall, fields: string[]): string {
    const character = CHARACTERS[model];
    if (!character) {
      const turn = (this.turns.get(task) ?? 0) + 1;
      this.turns.set(task, turn);
      return simulatedAnswer(task, prompt, fields, turn);
    }
    const luck = crc32(prompt);
    const plain = simulatedAnswer(task, prompt, fields, luck);
    const asked = { task, prompt, fields, luck, plain: writes(task) ? withPointers(plain, prompt) : plain };
    return character.answer?.(asked) ?? keywordCheck(asked) ?? asked.plain;
  }
}
