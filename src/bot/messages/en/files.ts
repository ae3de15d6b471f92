import type { files as ru } from "../ru/files.ts";

export const files: typeof ru = {};
