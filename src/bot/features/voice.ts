import type { App } from "../../app/app.ts";
import type { Features } from "../features.ts";

export function voiceFeature(_app: App, _features: Features): void {}
