import { z } from "zod";
import type { Catalogued } from "../../../app/models/catalogue.ts";
import { COST_VIEWS } from "../../../app/models/costs.ts";
import { TASKS } from "../../../domain/models/routing.ts";
import { defineButton, wholeNumber } from "../../actions.ts";

export const forAdmins = (name: string) => ({ name, permission: "admin" }) as const;

export const taskPart = z.enum(TASKS);
/** Models by their keys, such as `3-12`; `0` for none. */
export const keysPart = z.string().regex(/^\d{1,7}(-\d{1,7}){0,3}$/);

export const MODELS = defineButton(forAdmins("models"));
export const TASK = defineButton(forAdmins("modelTask"), taskPart);
export const CATALOGUE = defineButton(forAdmins("catalogue"), wholeNumber);
export const COSTS = defineButton(forAdmins("costs"), z.enum(COST_VIEWS), z.enum(["1", "7", "30"]));
export const EVALUATE = defineButton(forAdmins("evalPick"), keysPart, wholeNumber);

export const MODELS_PER_PAGE = 10;

export function keysOf(catalogue: readonly Catalogued[], ids: readonly string[]): string {
  return ids.flatMap((id) => catalogue.find((entry) => entry.id === id)?.key ?? []).join("-") || "0";
}

export function idsOf(catalogue: readonly Catalogued[], keys: string): string[] {
  return [...new Set(keys.split("-"))].flatMap((key) => catalogue.find((entry) => entry.key === Number(key))?.id ?? []);
}
