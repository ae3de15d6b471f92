import { isEqual } from "es-toolkit";
import { jsonObjectAt } from "../text/json.ts";
import type { ModelRequest } from "./calls.ts";

const REASONING_START = /^\s*(?:<think(?:ing)?>|\[THINK\]|<\|channel\|>analysis)/;
const REASONING_END = /<\/think(?:ing)?>|\[\/THINK\]|<\|channel\|>final.{0,40}?<\|message\|>/;
/** Chat templates' tokens, such as `<|im_end|>`, `<|eot_id|>` and `<｜end▁of▁sentence｜>`. */
const TURN_END = /<[|｜][\w▁]{1,40}[|｜]>|<\/s>|<eos>|<(?:end|start)_of_turn>|\[INST\]/;
const OWN_TURN_START = /^\s*<\|im_start\|>assistant/;
/** What is left of a new turn when the server hides the template's tokens. */
const NEXT_SPEAKER = /^[\s`]*(?:#+ *)?(?:user|human|assistant|system|instruction|пользователь|ассистент) *(?:[:\n]|$)/i;
const LANDMARK = `(?<object>\\{\\s*")|(?<reasoningEnd>${REASONING_END.source})|${TURN_END.source}`;
const ONLY_FENCE = /^\s*(?:```\w*\s*)?$/;
/** Bounds the time when a model loops on `{"`, since each broken object may be scanned to the end of the text. */
const MOST_BROKEN_OBJECTS = 100;

export interface FoundAnswer {
  /** Without the reasoning before it and whatever follows the end of the turn. */
  text: string;
  /** `object` is the JSON that was asked for. `ambiguous` has such JSON, but it may be a draft. `text` has none. */
  kind: "object" | "ambiguous" | "text";
  /** The model ended its turn, so the answer is whole even if the server let it run on to the limit. */
  turnEnded: boolean;
  /** Tagged reasoning was left out. */
  reasoned: boolean;
}

type Asked = Pick<ModelRequest, "messages" | "schema">;

/** Whether an object looks like the requested JSON. One field is enough, since a model's draft may be partial. */
function resembles(value: object, schema: Asked["schema"]): boolean {
  if (!schema) return false;
  const { properties } = schema;
  return typeof properties !== "object" || !properties || Object.keys(value).some((field) => field in properties);
}

/** The answer in all that a model wrote. Nothing inside a JSON object is cut, so a token in a string stays there. */
export function findAnswer(content: string, { messages, schema }: Asked): FoundAnswer {
  // A model may quote a buyer who typed a tag, so a tag that the prompt holds proves nothing.
  const isQuoted = (tag: string) => messages.some((message) => message.content.includes(tag));
  const written = content.replace(OWN_TURN_START, "");
  const landmarks = new RegExp(LANDMARK, "g");
  const opened = REASONING_START.test(written);
  let objects: { start: number; end: number; value: object }[] = [];
  let [start, end, closed, broken] = [0, written.length, false, 0];

  for (let found = landmarks.exec(written); found; found = landmarks.exec(written)) {
    const inReasoning = opened && !closed;
    if (found.groups?.object) {
      const object = jsonObjectAt(written, found.index);
      if (!object && ++broken > MOST_BROKEN_OBJECTS)
        return { text: written.trim(), kind: "ambiguous", turnEnded: false, reasoned: false };
      if (!object) continue;
      landmarks.lastIndex = object.end;
      if (inReasoning || !resembles(object.value, schema)) continue;
      objects.push({ start: found.index, ...object });
      if (ONLY_FENCE.test(written.slice(start, found.index)) && NEXT_SPEAKER.test(written.slice(object.end))) {
        end = object.end;
        break;
      }
    } else if (found.groups?.reasoningEnd) {
      if (!closed && !isQuoted(found[0])) [start, closed, objects] = [landmarks.lastIndex, true, []];
    } else if (!inReasoning && !isQuoted(found[0])) {
      end = found.index;
      break;
    }
  }

  const rest = { turnEnded: end < written.length, reasoned: opened || closed };
  const text = opened && !closed ? "" : written.slice(start, end).trim();
  const last = objects.at(-1);
  if (!last) return { text, kind: "text", ...rest };
  // The answer is ambiguous if text follows the object, which may retract it, or if two objects differ.
  const certain =
    ONLY_FENCE.test(written.slice(last.end, end)) && objects.every((one) => isEqual(one.value, last.value));
  return certain
    ? { text: written.slice(last.start, last.end), kind: "object", ...rest }
    : { text, kind: "ambiguous", ...rest };
}
