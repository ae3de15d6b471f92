import type { Completion, Refusable } from "../domain/models/calls.ts";
import { type Model, OPTION_LIMITS, type ProviderName } from "../domain/models/catalogue.ts";

/** For the admin. It is built from codes alone, since a provider's own message can quote a key or a buyer. */
export interface Diagnosis {
  cause: string;
  cure: string;
}

const SETTINGS: Record<ProviderName, { key: string; url: string; concurrency: string }> = {
  yandex: { key: "YANDEX_API_KEY and YANDEX_FOLDER_ID", url: "YANDEX_API_URL", concurrency: "YANDEX_CONCURRENCY" },
  cloudru: { key: "CLOUDRU_API_KEY", url: "CLOUDRU_API_URL", concurrency: "CLOUDRU_CONCURRENCY" },
  own: { key: "LLM_API_KEY", url: "LLM_BASE_URL", concurrency: "LLM_CONCURRENCY" },
  openrouter: { key: "OPENROUTER_API_KEY", url: "OPENROUTER_API_URL", concurrency: "OPENROUTER_CONCURRENCY" },
};
export const CHOOSE_ANOTHER = "Choose another model with `otklik models set`.";
/** Room for a short answer and the reasoning before it. */
const ROOMY_CAP = 4000;

export const reachCure = (provider: ProviderName) =>
  `Check ${SETTINGS[provider].url}, and that this machine can reach it.`;

type Called = Pick<Model, "id" | "provider" | "reasoningOff" | "outputCap">;
type Result = Pick<Completion, "outcome" | "symptom" | "leftOut">;

/** The ways to change a model's options. The settings work with no store, and a stored option overrides them. */
function optionRemedies({ id, provider, reasoningOff, outputCap = 0 }: Called) {
  const either = (setting: string, flag: string) =>
    `${provider === "own" ? `${setting} or ` : ""}\`otklik models options ${id} ${flag}\``;
  const cap = Math.min(Math.max(ROOMY_CAP, 2 * outputCap), OPTION_LIMITS.outputCap);
  const raise = `aise its output cap with ${either(`LLM_OUTPUT_CAP=${cap}`, `--output-cap ${cap}`)}`;
  const turnOff = `Turn its reasoning off with ${either("LLM_REASONING=off", "--reasoning off")}`;
  return {
    room: reasoningOff ? `R${raise}.` : `${turnOff}, or r${raise}.`,
    plainAnswer: [
      !reasoningOff && `${turnOff}.`,
      provider === "own"
        ? "Start the server with the model's own chat template and reasoning parser, or choose another model."
        : CHOOSE_ANOTHER,
    ]
      .filter(Boolean)
      .join(" "),
  };
}

/** Why a call gave no usable answer, and what to do. Undefined when it gave one. */
export function diagnose(model: Called, { outcome, symptom, leftOut = [] }: Result): Diagnosis | undefined {
  const { provider, reasoningOff } = model;
  const { key, url, concurrency } = SETTINGS[provider];
  const own = provider === "own";
  const another = own ? "Choose another model with LLM_MODEL or `otklik models set`." : CHOOSE_ANOTHER;
  const { room, plainAnswer } = optionRemedies(model);
  switch (outcome) {
    case "ok":
      return undefined;
    case "unauthorized":
      return { cause: "The provider refuses the key.", cure: `Check ${key}.` };
    case "no_money":
      return { cause: "The provider asks for payment.", cure: "Top up the account." };
    case "unknown_model":
      return {
        cause: "The provider does not know this model.",
        cure: own
          ? `Check LLM_MODEL, and that ${url} ends in /v1.`
          : `Check ${key}, and that ${url} ends in /v1 if it is set. ${another}`,
      };
    case "throttled":
      return {
        cause: "The provider is limiting calls.",
        cure: `If that lasts, lower ${concurrency} or raise its quota.`,
      };
    case "unreachable":
      return { cause: "The provider does not answer.", cure: reachCure(provider) };
    case "timeout":
      return {
        cause: "The model did not answer in time.",
        cure: `${reachCure(provider)} For a slow model, raise MODEL_TIMEOUT_SECONDS or lower ${concurrency}.`,
      };
    case "bad_request":
      return symptom === "too_long"
        ? {
            cause: "The prompt and the output cap do not fit in the model's context.",
            cure: `${own ? "Give the server a context of 8,000 tokens or more" : "Choose a model with a longer context"}, or lower the output cap.`,
          }
        : {
            cause: "The provider refuses the request, even in its plainest form.",
            cure: `Check the model's output cap in \`otklik models catalogue\`${own ? ", and read the server's log" : ""}.`,
          };
    case "refusal":
      return { cause: "The provider's safety filter declined to answer.", cure: `If that is frequent: ${another}` };
    case "empty": {
      if (symptom !== "only_reasoning") return { cause: "The model's answer is empty.", cure: plainAnswer };
      const because = leftOut.includes("reasoning_off") ? "refuses" : "ignores";
      const told = reasoningOff ? ` The server ${because} the request to turn reasoning off.` : "";
      return { cause: `The model spent its output on reasoning, and gave no answer.${told}`, cure: room };
    }
    case "cut_off":
      return { cause: "The answer was cut off before its end.", cure: room };
    case "malformed":
      return symptom === "ambiguous"
        ? { cause: "The answer can't be told from the reasoning or other text around it.", cure: plainAnswer }
        : {
            cause: "The answer is not the JSON that was asked for.",
            cure: own ? `Use a server that enforces \`response_format\`. ${another}` : another,
          };
    default:
      return { cause: `The call failed (${outcome}).`, cure: `Try again later, and check ${url}.` };
  }
}

/** What Otklik does without, for a server that refuses it. None of it needs the admin. */
export function workaroundsIn(leftOut: readonly Refusable[] = []): string[] {
  return [
    leftOut.includes("json_schema") && "The server refuses `json_schema`, so the schema goes in the prompt.",
    leftOut.includes("reasoning_off") && "The server refuses to turn reasoning off, so it is not asked to.",
  ].filter((note) => note !== false);
}
