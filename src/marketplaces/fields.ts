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
