import type { App } from "../../app/app.ts";
import type { Features } from "../features.ts";

export function reportsFeature(_app: App, _features: Features): void {}
