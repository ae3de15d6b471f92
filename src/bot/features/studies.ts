import type { Backend } from "../../app/app.ts";
import type { Features } from "../features.ts";
import { overviewFeature } from "./studies/overview.ts";
import { reviewFeature } from "./studies/review.ts";
import { setupFeature } from "./studies/setup.ts";

export function studiesFeature(app: Backend, features: Features): void {
  for (const add of [overviewFeature, setupFeature, reviewFeature]) add(app, features);
}
