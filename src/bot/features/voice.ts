import type { App } from "../../app/app.ts";
import { defineButton, wholeNumber } from "../actions.ts";
import type { Features } from "../features.ts";

export const VOICE = defineButton({ name: "voice", permission: "manage" }, wholeNumber);

export function voiceFeature(_app: App, _features: Features): void {}
