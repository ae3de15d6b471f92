import { z } from "zod";
import { storable } from "../domain/text/storable.ts";

/** Ids come as strings or numbers, sometimes both within one API. */
export const id = z.union([z.string().min(1).max(200), z.number().int()]).transform((value) => storable(`${value}`));

export const text = z
  .string()
  .nullish()
  .transform((value) => storable(value ?? "").trim());

export const time = z.iso.datetime({ offset: true }).transform((value) => new Date(value));

export const stars = z.number().int().min(1).max(5);

/** A description followed by one «name: value» line for each characteristic. */
export function cardText(description: string, characteristics: readonly (readonly [string, string])[]): string {
  const lines = characteristics.filter(([name, value]) => name && value).map(([name, value]) => `${name}: ${value}`);
  return storable([description, ...lines].filter(Boolean).join("\n"));
}

const LINE_BREAKING_TAG = /<\/?(?:br|p|div|li|ul|ol|tr|table|h\d?)\b[^<>]*>/gi;
const CELL_END = /<\/t[dh]>/gi;
/** Needs a Latin name, so that «вес <5 кг, длина >2 м» is left alone. */
const TAG = /<\/?[a-z][a-z\d]*(?:\s[^<>]*)?\/?>/gi;
const ENTITIES = new Map(
  Object.entries({
    amp: "&",
    lt: "<",
    gt: ">",
    quot: '"',
    apos: "'",
    nbsp: " ",
    laquo: "«",
    raquo: "»",
    ndash: "–",
    mdash: "—",
    hellip: "…",
    bull: "•",
    deg: "°",
    times: "×",
    plusmn: "±",
    sup2: "²",
    sup3: "³",
    reg: "®",
    trade: "™",
  }),
);

function decodeEntity(entity: string, name: string): string {
  if (!name.startsWith("#")) return ENTITIES.get(name) ?? entity;
  const code = Number(`0${name.slice(1)}`);
  return code <= 0x10ffff ? String.fromCodePoint(code) : entity;
}

/** A description that may hold HTML as plain text, with a line for each paragraph or list entry. */
export function plainText(html: string): string {
  const lines = html
    .replace(LINE_BREAKING_TAG, "\n")
    .replace(CELL_END, " ")
    .replace(TAG, "")
    .replace(/&(#\d+|#x[\da-f]+|[a-z\d]+);/gi, decodeEntity)
    .split("\n")
    .map((line) => line.replace(/\s+/g, " ").trim());
  return storable(lines.filter(Boolean).join("\n"));
}
