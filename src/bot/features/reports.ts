import type { Backend } from "../../app/app.ts";
import type { Features } from "../features.ts";
import { budgetFeature, ceilingsFeature } from "./reports/budget.ts";
import { complaintsFeature } from "./reports/complaints.ts";
import { digestFeature } from "./reports/digest.ts";
import { serverFeature } from "./reports/server.ts";
import { stallsFeature } from "./reports/stalls.ts";
import { statsFeature } from "./reports/stats.ts";

/** Screens and messages only: what comes unasked is raised by `runAlarms`. */
export function reportsFeature(app: Backend, features: Features): void {
  for (const add of [
    statsFeature,
    digestFeature,
    complaintsFeature,
    budgetFeature,
    ceilingsFeature,
    stallsFeature,
    serverFeature,
  ])
    add(app, features);
}
