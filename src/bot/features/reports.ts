import type { App } from "../../app/app.ts";
import type { Features } from "../features.ts";
import { digestFeature } from "./reports/digest.ts";
import { stallsFeature } from "./reports/stalls.ts";

/** Screens and messages only: what comes unasked is raised by `keepWatch`. */
export function reportsFeature(app: App, features: Features): void {
  for (const add of [digestFeature, stallsFeature]) add(app, features);
}
