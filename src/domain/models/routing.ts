import { mapValues, sortBy, uniqBy } from "es-toolkit";
import { type Entry, type Model, shareVendor } from "./catalogue.ts";

export const TASKS = ["classify", "reply", "question", "verify", "rewrite", "judge", "analyst"] as const;
export type Task = (typeof TASKS)[number];

/** Each task's models by id, the primary first. */
export type Routes = Record<Task, string[]>;
export type Chains = Record<Task, Model[]>;

/** What a store says of models. */
export interface Routing {
  routes: Routes;
  catalogue: Entry[];
}

/** The most models in a route. Each one that fails delays a buyer's reply by up to two timeouts. */
export const LONGEST_CHAIN = 4;

const FLASH = "yandex:aliceai-llm-flash";
const ULTRA = "cloudru:ai-sage/GigaChat3.5-432B-A28B";
const PRO = "cloudru:GigaChat/GigaChat-3-Pro";

/**
 * Fallbacks belong to another vendor. Ultra is reported to answer rather than admit ignorance, so Pro is the fallback
 * for `question` and `verify`.
 */
export const DEFAULT_ROUTES: Routes = {
  classify: [FLASH, ULTRA],
  reply: [FLASH, ULTRA],
  question: [FLASH, PRO],
  verify: [FLASH, PRO],
  rewrite: [FLASH, ULTRA],
  judge: [FLASH, ULTRA],
  analyst: [FLASH, ULTRA],
};

/** The models of each route that can be called. The admin's `own` model serves a task that is left with none. */
export function chainsOf(routes: Routes, available: readonly Model[], own: string | undefined): Chains {
  const among = (ids: readonly (string | undefined)[]) =>
    ids.flatMap((id) => available.find((model) => model.id === id) ?? []);
  return mapValues(routes, (route) => {
    const chain = among(route);
    return chain.length > 0 ? chain : among([own]);
  });
}

/** The models that may give a second opinion on a task: its own and the checkers, with other vendors' first. */
export function secondOpinions(chains: Chains, task: Task, first: string): Model[] {
  const candidates = uniqBy([...chains[task], ...chains.verify], ({ id }) => id);
  const closeness = ({ id }: Model) => Number(id === first) + Number(shareVendor(id, first));
  return sortBy(candidates, [closeness]).slice(0, LONGEST_CHAIN);
}

/** Puts a model in a place of the chain. One that is already in the chain changes places with the holder. */
export function withModelAt(route: readonly string[], place: number, id: string): string[] {
  const holder = route[place];
  if (holder === undefined) return [...route.filter((other) => other !== id), id];
  return route.map((other, at) => (at === place ? id : other === id ? holder : other));
}
