import { sortBy, uniqBy } from "es-toolkit";
import { z } from "zod";
import { fold } from "../../text/fold.ts";
import { storable } from "../../text/storable.ts";
import { epithetsIn } from "./epithets.ts";
import { areAlike, OFFER_ID, offerId } from "./offer-ids.ts";

export const ORDER_LIMITS = {
  fewestOffers: 2,
  offers: 6,
  rounds: 50,
  /** Of all offers together. */
  fields: 80,
  task: 1000,
  name: 200,
  field: 80,
  value: 300,
  source: 300,
} as const;

/** How a missing value is shown. */
export const UNKNOWN = "неизвестно";
const NO_VALUE = /^(?:|[-–—?]+|неизвест(?:ен|н[аоы])|не указан[аоы]?|нет данных|н\/д|unknown|n\/a)\.?$/i;

export const oneLine = (text: string) => storable(text).replace(/\s+/g, " ").trim();

/** What two spellings of a name share. */
export const keyOf = (name: string) => fold(oneLine(name)).text;

export const knownValue = (value: string | null) => (value === null || NO_VALUE.test(value) ? null : value);

const line = (longest: number) => z.string().overwrite(oneLine).max(longest);

const offerSchema = z
  .strictObject({
    id: z
      .string()
      .regex(OFFER_ID, "An id must hint at no position or owner, like K7QM. Leave it out to have one made")
      .optional(),
    name: line(ORDER_LIMITS.name).regex(/[\p{L}\d]/u, "Give the offer a name"),
    own: z.boolean().default(false),
    fields: z.record(
      z
        .string()
        .max(ORDER_LIMITS.field)
        .regex(/[\p{L}\d]/u),
      line(ORDER_LIMITS.value).nullable().overwrite(knownValue),
    ),
    source: line(ORDER_LIMITS.source).min(1),
    date: z.iso.date(),
  })
  .superRefine(({ name, fields }, context) => {
    const refuse = (path: string[], message: string) => context.addIssue({ code: "custom", path, message });
    const refuseEpithets = (path: string[], text: string) => {
      for (const word of epithetsIn(text)) refuse(path, `«${word}» is advertising. State a fact, or leave it out`);
    };
    refuseEpithets(["name"], name);
    for (const [field, value] of Object.entries(fields)) refuseEpithets(["fields", field], `${field}\n${value ?? ""}`);
    for (const field of repeated(Object.keys(fields))) refuse(["fields", field], `«${field}» is given twice`);
    if (Object.values(fields).every((value) => value === null)) refuse(["fields"], "Give at least one known field");
  });

export type Offer = Required<z.output<typeof offerSchema>>;

export const offersSchema = z
  .array(offerSchema)
  .min(ORDER_LIMITS.fewestOffers)
  .max(ORDER_LIMITS.offers)
  .superRefine((offers, context) => {
    const refuse = (message: string) => context.addIssue({ code: "custom", message });
    for (const name of repeated(offers.map(({ name }) => name))) refuse(`Two offers are named «${name}»`);
    if (offers.filter(({ own }) => own).length > 1) refuse("Only one offer can be your own");
    if (fieldsOf(offers).length > ORDER_LIMITS.fields) refuse(`At most ${ORDER_LIMITS.fields} fields in all`);
    const ids = offers.flatMap(({ id }) => id ?? []);
    for (const [index, id] of ids.entries()) {
      const twin = ids.slice(0, index).find((other) => areAlike(id, other));
      if (twin) refuse(`The ids ${twin} and ${id} must differ in at least two signs`);
    }
  })
  .transform((offers): Offer[] => {
    const taken = offers.flatMap(({ id }) => id ?? []);
    const made = new Map<string, string>();
    // By name, so that the order of listing can't decide who keeps a contested id.
    for (const { id, name } of sortBy(offers, ["name"])) {
      if (!id) made.set(name, offerId(name, [...taken, ...made.values()]));
    }
    return offers.map((offer) => ({ ...offer, id: offer.id ?? made.get(offer.name) ?? "" }));
  });

function repeated(names: readonly string[]): string[] {
  const keys = names.map(keyOf);
  return names.filter((name, index) => keys.indexOf(keyOf(name)) < index);
}

/** The template: all offers' field names, sorted so that neither one card nor stored key order sets the order. */
export function fieldsOf(offers: readonly Pick<Offer, "fields">[]): string[] {
  const names = offers.flatMap(({ fields }) => Object.keys(fields)).map(oneLine);
  const keyed = names.map((name) => ({ name, key: keyOf(name) }));
  return uniqBy(sortBy(keyed, ["key", "name"]), ({ key }) => key).map(({ name }) => name);
}

/** Null when the offer doesn't say. */
export function valueIn({ fields }: Pick<Offer, "fields">, field: string): string | null {
  if (Object.hasOwn(fields, field)) return fields[field] ?? null;
  const key = keyOf(field);
  return Object.entries(fields).find(([name]) => keyOf(name) === key)?.[1] ?? null;
}
