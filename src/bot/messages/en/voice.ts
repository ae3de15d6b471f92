import type { voice as ru } from "../ru/voice.ts";

export const voice: typeof ru = {};
