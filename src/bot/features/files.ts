import type { App } from "../../app/app.ts";
import type { Features } from "../features.ts";

export function filesFeature(_app: App, _features: Features): void {}
