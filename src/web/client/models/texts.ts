import type { Scope } from "../../../domain/evals/scopes.ts";
import { evals as enEvals } from "../../../wording/en/evals.ts";
import { webModels as en } from "../../../wording/en/web-models.ts";
import { evals as ruEvals } from "../../../wording/ru/evals.ts";
import { webModels as ru } from "../../../wording/ru/web-models.ts";
import type { ModelName } from "../../api/models/shared.ts";
import { models } from "../budget/texts.ts";
import { inLanguage } from "../texts.ts";

export { models };
export const words = inLanguage(ru, en);
export const evals = inLanguage(ruEvals, enEvals);

export const chainText = (chain: ModelName[]) => chain.map(({ name }) => name).join(" → ") || models.noModel;

/** For what is about to be changed: two providers can offer one model. */
export const fullChainText = (chain: ModelName[]) => chainText(chain.map(({ id }) => ({ id, name: id })));

export const scopeName = (scope: Scope) => (scope === "all" ? evals.chat.allCases : models.tasks[scope]);

export const scoreText = ({ text, cases }: { text: string; cases: number }) => words.score(text, cases);
