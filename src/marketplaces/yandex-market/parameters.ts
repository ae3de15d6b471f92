import { z } from "zod";
import { categoryCache } from "../category-cache.ts";
import { id, text } from "../fields.ts";
import { BadAnswer } from "../marketplace.ts";
import type { Variant } from "../sizes.ts";
import { type Api, parametersOf } from "./api.ts";

/** A card normally spells out its value, so a long list of choices is not worth the memory. */
const MOST_CHOICES = 200;
const YES_NO: Record<string, string> = { true: "да", false: "нет" };

export const valueSchema = z.object({
  parameterId: id,
  unitId: id.nullish(),
  valueId: id.nullish(),
  value: z.union([z.number(), z.boolean()]).transform(String).or(text),
});
type Value = z.output<typeof valueSchema>;

const parameterSchema = z.object({
  id,
  name: text,
  type: text,
  distinctive: z.boolean().catch(false),
  unit: z.object({ defaultUnitId: id.nullish(), units: z.array(z.object({ id, name: text })).nullish() }).nullish(),
  values: z
    .array(z.object({ id, value: text }))
    .max(MOST_CHOICES)
    .nullish()
    .catch(null),
});
type Parameter = z.output<typeof parameterSchema>;
type Parameters = ReadonlyMap<string, Parameter>;

const categorySchema = z.object({ parameters: z.array(z.unknown()).nullish() });

const cache = categoryCache<Parameters>();

async function readParameters(api: Api, categoryId: string): Promise<Parameters> {
  try {
    const { parameters } = await api.result(categorySchema, api.call(parametersOf(categoryId)));
    const readable = (parameters ?? []).flatMap((row) => parameterSchema.safeParse(row).data ?? []);
    return new Map(readable.map((parameter) => [parameter.id, parameter]));
  } catch (error) {
    // A category that Market has split or closed must not cost the cards their descriptions.
    if (error instanceof BadAnswer && error.isRefusal) return new Map();
    throw error;
  }
}

async function categoryParameters(api: Api, categoryId: string): Promise<Parameters> {
  const key = `${api.origin} ${categoryId}`;
  const parameters = cache.get(key) ?? (await readParameters(api, categoryId));
  if (!cache.has(key)) cache.set(key, parameters);
  return parameters;
}

function spell({ type, unit, values }: Parameter, { value, valueId, unitId }: Value): string {
  if (type === "BOOLEAN") return YES_NO[value] ?? value;
  const words = value || values?.find((choice) => choice.id === valueId)?.value || "";
  const unitName = unit?.units?.find((known) => known.id === (unitId ?? unit.defaultUnitId))?.name;
  return words && unitName ? `${words} ${unitName}` : words;
}

export interface NamedValues {
  characteristics: [name: string, value: string][];
  variant: Variant;
}

/** A card holds only ids, and the names and units belong to its category. A value without a name is left out. */
export async function nameValues(api: Api, categoryId: string, values: readonly Value[]): Promise<NamedValues> {
  const parameters = categoryId && values.length > 0 ? await categoryParameters(api, categoryId) : undefined;
  const named = new Map<string, string[]>();
  const variant = new Map<string, string[]>();
  for (const value of values) {
    const parameter = parameters?.get(value.parameterId);
    if (!parameter) continue;
    const words = [...(named.get(parameter.name) ?? []), spell(parameter, value)].filter(Boolean);
    named.set(parameter.name, words);
    if (parameter.distinctive) variant.set(parameter.name, words);
  }
  return { characteristics: [...named].map(([name, words]) => [name, words.join(", ")]), variant };
}
