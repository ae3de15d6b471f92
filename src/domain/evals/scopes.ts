// What an admin may evaluate from the bot or the browser.

import { SCORED_TASKS } from "./sets.ts";

export const MOST_MODELS = 4;

/** `all` is every task but the fact check, which has sets of its own kind. */
export const SCOPES = ["all", ...SCORED_TASKS] as const;
export type Scope = (typeof SCOPES)[number];

export const kindOf = (scope: Scope) => (scope === "verify" ? "checks" : "cases");

export const tasksIn = (scope: Scope) => (scope === "all" || scope === "verify" ? undefined : [scope]);
