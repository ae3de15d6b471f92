import type { Backend } from "../../app/app.ts";
import type { Features } from "../features.ts";
import { evaluationProgressFeature } from "./evals/progress.ts";
import { startEvaluationFeature } from "./evals/start.ts";
import { catalogueFeature } from "./models/catalogue.ts";
import { costsFeature } from "./models/costs.ts";
import { switchboardFeature } from "./models/switchboard.ts";

export function modelsFeature(app: Backend, features: Features): void {
  for (const add of [
    switchboardFeature,
    catalogueFeature,
    startEvaluationFeature,
    evaluationProgressFeature,
    costsFeature,
  ])
    add(app, features);
}
