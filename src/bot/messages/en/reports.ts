import type { reports as ru } from "../ru/reports.ts";

export const reports: typeof ru = {};
