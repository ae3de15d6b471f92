import { sumBy } from "es-toolkit";
import { z } from "zod";
import { LARGEST_BUDGET_ROUBLES } from "../models/budget.ts";
import { SEARCH_ENGINES } from "../models/calls.ts";
import { nameOf, OPTION_LIMITS, PROVIDERS, providerOf } from "../models/catalogue.ts";
import { storable } from "../text/storable.ts";
import { UserError } from "../user-error.ts";
import { orderTestSchema } from "./order/plan.ts";
import { brandsSchema } from "./visibility/brands.ts";

export const STUDY_LIMITS = {
  systems: 10,
  queries: 200,
  repetitions: 20,
  answers: 5000,
  name: 80,
  query: 1000,
  searches: 10,
  results: 20,
  everyDays: 365,
} as const;

/** Reasoning counts against the cap, so it is well above the length of an answer. */
const DEFAULT_OUTPUT_TOKENS = 4000;

const line = (longest: number) =>
  z
    .string()
    .overwrite((text) => storable(text).replace(/\s+/g, " ").trim())
    .min(1)
    .max(longest);

/** Goes into tables, file names and keys of objects. */
const label = line(STUDY_LIMITS.name)
  .regex(/^[\p{L}\d]/u, "Begin with a letter or a digit")
  .refine((name) => !(name in Object.prototype), "Choose another name");

function distinct<Key extends string>(key: Key) {
  return (items: Record<Key, string>[], context: z.RefinementCtx) => {
    const values = items.map((item) => item[key].toLowerCase());
    for (const [index, value] of values.entries())
      if (values.indexOf(value) < index)
        context.addIssue({ code: "custom", path: [index, key], message: "Given twice" });
  };
}

const searchSchema = z.strictObject({
  engine: z.enum(SEARCH_ENGINES).default("native"),
  max_searches: z.int().min(1).max(STUDY_LIMITS.searches).default(3),
  max_results: z.int().min(1).max(STUDY_LIMITS.results).default(5),
  country: z
    .string()
    .regex(/^[A-Z]{2}$/, "Give a code such as RU")
    .optional(),
});

const MODEL_ID = new RegExp(
  String.raw`^(openrouter:[\w.-]{1,80}/[\w.:-]{1,120}|(${PROVIDERS.join("|")}):[\w./:@+-]{1,200})$`,
);

const systemSchema = z
  .strictObject({
    name: label,
    model: z.string().regex(MODEL_ID, "Give an id such as openrouter:openai/gpt-5.2 or yandex:aliceai-llm"),
    provider: z
      .string()
      .regex(/^[a-z\d][a-z\d./-]{0,79}$/, "Give one slug, such as openai")
      .optional(),
    /** `true` stands for the usual settings. */
    web_search: z
      .preprocess((given) => (given === true ? {} : given === false ? undefined : given), searchSchema.optional())
      .optional(),
  })
  .superRefine(({ model, provider, web_search }, context) => {
    const refuse = (field: string, message: string) => context.addIssue({ code: "custom", path: [field], message });
    if (providerOf(model) !== "openrouter") {
      if (provider && provider !== providerOf(model)) refuse("provider", `Only ${providerOf(model)} serves this model`);
      if (web_search) refuse("web_search", "Only models on OpenRouter can search");
      return;
    }
    if (!provider) refuse("provider", "Name the one provider that may serve this model, such as openai");
    if (nameOf(model).startsWith("openrouter/")) refuse("model", "This is a router over many models. Name one");
    if (model.includes(":online")) refuse("model", "Leave out :online, and set web_search");
  });
export type System = z.output<typeof systemSchema>;

const querySchema = z.strictObject({
  id: label,
  text: z.string().overwrite(storable).trim().min(1).max(STUDY_LIMITS.query),
  repetitions: z.int().min(1).max(STUDY_LIMITS.repetitions).default(1),
});

const common = {
  name: line(STUDY_LIMITS.name),
  systems: z.array(systemSchema).min(1).max(STUDY_LIMITS.systems).superRefine(distinct("name")),
  /** Roubles, for the canary and the collection together. */
  budget: z.number().min(0.01).max(LARGEST_BUDGET_ROUBLES),
  /** Of the order of calls. It never reaches a model. */
  seed: z
    .int()
    .min(1)
    .max(2 ** 31 - 1)
    .default(1),
  max_output_tokens: z.int().min(16).max(OPTION_LIMITS.outputCap).default(DEFAULT_OUTPUT_TOKENS),
  every_days: z.int().min(1).max(STUDY_LIMITS.everyDays).optional(),
};

const visibilitySchema = z
  .strictObject({
    kind: z.literal("visibility"),
    ...common,
    queries: z.array(querySchema).min(1).max(STUDY_LIMITS.queries).superRefine(distinct("id")),
    brands: brandsSchema,
  })
  .superRefine(({ systems, queries }, context) => {
    const answers = systems.length * sumBy(queries, ({ repetitions }) => repetitions);
    if (answers > STUDY_LIMITS.answers)
      context.addIssue(`That is ${answers} answers, and a study takes at most ${STUDY_LIMITS.answers}`);
  });

const orderSchema = z
  .strictObject({ kind: z.literal("order"), ...common, ...orderTestSchema.shape })
  .superRefine(({ systems }, context) => {
    const message = "An order test is answered from its cards alone, with no search";
    for (const [index, { web_search }] of systems.entries())
      if (web_search) context.addIssue({ code: "custom", path: ["systems", index, "web_search"], message });
  });

const protocolSchema = z.discriminatedUnion("kind", [visibilitySchema, orderSchema]);
export type Protocol = z.output<typeof protocolSchema>;
export type VisibilityProtocol = z.output<typeof visibilitySchema>;
export type OrderProtocol = z.output<typeof orderSchema>;
export type StudyKind = Protocol["kind"];

const SAMPLING = /^(temperature|top[pka]|minp|typicalp|(frequency|presence|repetition|repeat)penalty|logitbias|seed)$/;
const DEEPEST = 8;

function samplingIn(value: unknown, path: string[] = []): string[] {
  if (typeof value !== "object" || value === null || path.length > DEEPEST) return [];
  // An offer's field named "temperature" describes the product, and is not a sampling parameter.
  if (path[0] === "offers" && path[2] === "fields") return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const at = [...path, key];
    const sampling = SAMPLING.test(key.toLowerCase().replace(/[_-]/g, "")) && at.join() !== "seed";
    return sampling ? at.join(".") : samplingIn(inner, at);
  });
}

const FAULTS_SHOWN = 20;

/** Throws `UserError`, which names each fault and its place. */
export function parseProtocol(written: unknown): Protocol {
  const sampling = samplingIn(written).map(
    (at) => `${at}: A sampling parameter. A study asks each model with its provider's defaults`,
  );
  const { data, error } = protocolSchema.safeParse(written);
  if (data && sampling.length === 0) return data;
  const others = (error?.issues ?? []).map(({ path, message }) => `${path.join(".") || "protocol"}: ${message}`);
  const faults = sampling.length > 0 ? sampling : others;
  const more = faults.length > FAULTS_SHOWN ? [`and ${faults.length - FAULTS_SHOWN} more`] : [];
  throw new UserError(["The protocol is refused:", ...faults.slice(0, FAULTS_SHOWN), ...more].join("\n  "));
}

/** The same text whatever the order of keys, which Postgres doesn't keep. */
export function canonical(protocol: Protocol): string {
  return JSON.stringify(protocol, (_, value) =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}
